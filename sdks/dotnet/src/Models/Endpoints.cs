namespace Arauto;

public sealed record CreateEndpointRequest
{
    public required string Url { get; init; }
    public required IReadOnlyList<string> Events { get; init; }
    public string? Description { get; init; }

    /// <summary>One of <see cref="EndpointMode"/>. It never changes to or from test.</summary>
    public string? Mode { get; init; }

    /// <summary>False leaves the FAILED deliveries of other endpoints where they are.</summary>
    public bool? AdoptFailing { get; init; }
}

/// <summary>Changes only what is set.</summary>
public sealed record UpdateEndpointRequest
{
    public string? Url { get; init; }
    public IReadOnlyList<string>? Events { get; init; }

    /// <summary>One of <see cref="EndpointStatus"/>.</summary>
    public string? Status { get; init; }

    /// <summary>An empty string clears it.</summary>
    public string? Description { get; init; }

    public string? Mode { get; init; }
    public bool? AdoptFailing { get; init; }
}

public record WebhookEndpoint
{
    public required string Id { get; init; }

    /// <summary>A password in it shows as ***. Sending that form back keeps the password.</summary>
    public required string Url { get; init; }

    public required IReadOnlyList<string> Events { get; init; }
    public required string Status { get; init; }
    public string? Description { get; init; }
    public required string Mode { get; init; }

    /// <summary>Queued deliveries are still following a change.</summary>
    public required bool Settling { get; init; }

    public required DateTimeOffset CreatedAt { get; init; }
    public required DateTimeOffset UpdatedAt { get; init; }
}

public sealed record CreatedWebhookEndpoint : WebhookEndpoint
{
    /// <summary>Shown only here, and left out of <see cref="ToString"/>.</summary>
    public required string Secret { get; init; }

    public override string ToString() => $"{nameof(CreatedWebhookEndpoint)} {{ Id = {Id} }}";
}

public sealed record EndpointList
{
    public required IReadOnlyList<WebhookEndpoint> Data { get; init; }
    public required EndpointAccess Access { get; init; }
    public required bool HttpsOnly { get; init; }
}

public sealed record EndpointAccess
{
    public required bool CanManage { get; init; }
}

public sealed record DeletedEndpoint
{
    public required string Id { get; init; }
    public required bool Deleted { get; init; }
    public bool Settling { get; init; }
}

public sealed record RotatedSecret
{
    public required string Id { get; init; }

    /// <summary>Shown only here, and left out of <see cref="ToString"/>.</summary>
    public required string Secret { get; init; }

    public override string ToString() => $"{nameof(RotatedSecret)} {{ Id = {Id} }}";
}

public sealed record EndpointTestResult
{
    public required bool Success { get; init; }
    public int? StatusCode { get; init; }

    /// <summary>In milliseconds.</summary>
    public required long Duration { get; init; }

    public string? Error { get; init; }
    public string? ErrorCode { get; init; }
    public string? ResponseBody { get; init; }
}

public sealed record EndpointCheckResult
{
    public required bool Passed { get; init; }
    public required IReadOnlyList<EndpointCheck> Checks { get; init; }
}

public sealed record EndpointCheck
{
    public required string Code { get; init; }
    public required string Scheme { get; init; }
    public required string Name { get; init; }
    public required bool Passed { get; init; }

    /// <summary>What to fix. Null when it passed.</summary>
    public string? Advice { get; init; }
}
