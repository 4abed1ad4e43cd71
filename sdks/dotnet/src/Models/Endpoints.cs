using System.Text.Json.Serialization;

namespace Arauto;

public sealed record CreateEndpointRequest : EndpointOptions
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
public sealed record UpdateEndpointRequest : EndpointOptions
{
    public string? Url { get; init; }
    public IReadOnlyList<string>? Events { get; init; }

    /// <summary>One of <see cref="EndpointStatus"/>.</summary>
    public string? Status { get; init; }

    /// <summary>An empty string clears it.</summary>
    public string? Description { get; init; }

    public string? Mode { get; init; }
    public bool? AdoptFailing { get; init; }

    /// <summary>The options to remove, each one of <see cref="EndpointOption"/>.</summary>
    [JsonIgnore]
    public IReadOnlyList<string> Clear { get; init; } = [];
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
    public IReadOnlyDictionary<string, IReadOnlyList<string>>? Filter { get; init; }

    /// <summary>Each value shows as ***.</summary>
    public IReadOnlyDictionary<string, string>? Headers { get; init; }

    [JsonPropertyName("oauth2")]
    public EndpointOAuth2? OAuth2 { get; init; }

    public EndpointTls? Tls { get; init; }
    public int? RateLimit { get; init; }
    public bool Paused { get; init; }
    public bool Ordered { get; init; }

    /// <summary>When the previous secret stops signing.</summary>
    public DateTimeOffset? SecretGraceUntil { get; init; }

    /// <summary>What was accepted, although Standard Webhooks rules it out.</summary>
    public IReadOnlyList<string> Warnings { get; init; } = [];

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

    [JsonInclude]
    internal string? NextCursor { get; init; }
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

    /// <summary>It failed because the answer was no real rejection, or a good delivery after it failed too.</summary>
    public bool Inconclusive { get; init; }

    public int? StatusCode { get; init; }
    public string? ErrorCode { get; init; }
}

/// <summary>What a change would do to queued deliveries.</summary>
public sealed record EndpointPreview
{
    /// <summary>Its failing deliveries that go to the new URL at once.</summary>
    public required int Requeued { get; init; }

    /// <summary>Its queued deliveries that move to other endpoints.</summary>
    public required int Moved { get; init; }

    /// <summary>Its queued deliveries that end with no successor.</summary>
    public required int Cancelled { get; init; }

    /// <summary>Other endpoints' failing deliveries that move to it.</summary>
    public required int Adopted { get; init; }

    /// <summary>The queue is long, and the counts are only of its start.</summary>
    public required bool More { get; init; }

    /// <summary>Another secret would sign for payments' own <c>webhook_url</c>.</summary>
    public required bool ChangesWebhookUrlSecret { get; init; }
}
