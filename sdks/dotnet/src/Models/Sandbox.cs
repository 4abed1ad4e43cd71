namespace Arauto;

[SnakeCase]
public sealed record SandboxChargeRequest
{
    /// <summary>Whole cents: R$ 10,50 is 1050.</summary>
    public required long Amount { get; init; }

    public string? Currency { get; init; }
    public Customer? Customer { get; init; }

    /// <summary>A dictionary or a <c>JsonObject</c>, whose keys are sent as they are.</summary>
    public object? Metadata { get; init; }

    public string? ExternalId { get; init; }
    public string? Utm { get; init; }
    public DateTimeOffset? ExpiresAt { get; init; }
    public string? ExpectedPayerDocument { get; init; }
}

[SnakeCase]
public sealed record SandboxPayoutRequest
{
    public long? Amount { get; init; }

    /// <summary><c>paid</c> (the default), <c>failed</c> or <c>cancelled</c>.</summary>
    public string? Outcome { get; init; }

    public string? Currency { get; init; }
    public string? ExternalId { get; init; }
    public string? Utm { get; init; }
    public string? FailureCode { get; init; }
}

public sealed record ScenarioList
{
    public required IReadOnlyList<Scenario> Data { get; init; }
}

public sealed record Scenario
{
    public required string Name { get; init; }
    public required string Description { get; init; }
}

public sealed record ScenarioRun
{
    public required string Scenario { get; init; }

    /// <summary>The charge or payout of the story.</summary>
    public required string ResourceId { get; init; }

    public required IReadOnlyList<PublishedEvent> Events { get; init; }
}

public sealed record PublishedEvent
{
    public required string Id { get; init; }
    public required string Type { get; init; }
    public required int Deliveries { get; init; }
}
