namespace Arauto;

[SnakeCase]
public sealed record SandboxChargeRequest
{
    /// <summary>Whole cents: R$ 10,50 is 1050.</summary>
    public required long Amount { get; init; }

    public string? Currency { get; init; }
    public string? PaymentMethod { get; init; }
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

    /// <summary><c>paid</c> (the default), <c>failed</c>, <c>cancelled</c> or <c>returned</c>.</summary>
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

public sealed record SandboxEventRun
{
    public required string Type { get; init; }

    /// <summary>The charge or payout that was made, or the event's <c>data.id</c>.</summary>
    public required string ResourceId { get; init; }

    public required IReadOnlyList<PublishedEvent> Events { get; init; }
}

public sealed record SandboxTimeline
{
    public required IReadOnlyList<TimelineEntry> Data { get; init; }
}

public sealed record TimelineEntry
{
    public required string Kind { get; init; }
    public required string Id { get; init; }
    public required IReadOnlyList<TimelineEvent> Events { get; init; }

    /// <summary>Reports that sent nothing.</summary>
    public required IReadOnlyList<IgnoredReport> Ignored { get; init; }
}

public sealed record TimelineEvent
{
    public required string Id { get; init; }
    public required string Type { get; init; }
    public required DateTimeOffset CreatedAt { get; init; }
    public required IReadOnlyList<Delivery> Deliveries { get; init; }
    public required bool MoreDeliveries { get; init; }

    /// <summary>Why it had no delivery.</summary>
    public string? Reason { get; init; }

    public string? ReasonCode { get; init; }
}

public sealed record IgnoredReport
{
    public required string Type { get; init; }
    public required string Code { get; init; }
    public required string Reason { get; init; }
}
