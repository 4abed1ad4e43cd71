using System.Text.Json.Serialization;

namespace Arauto;

public sealed record DeliveryStats
{
    [JsonPropertyName("PENDING")]
    public required long Pending { get; init; }

    [JsonPropertyName("PROCESSING")]
    public required long Processing { get; init; }

    [JsonPropertyName("DELIVERED")]
    public required long Delivered { get; init; }

    [JsonPropertyName("FAILED")]
    public required long Failed { get; init; }

    [JsonPropertyName("CANCELLED")]
    public required long Cancelled { get; init; }

    public required long Total { get; init; }
}

public sealed record Overview
{
    /// <summary>Every hour, oldest first.</summary>
    public required IReadOnlyList<HourlyActivity> Series { get; init; }

    public required IReadOnlyList<EndpointActivity> Endpoints { get; init; }

    /// <summary>The 10 endpoints or <c>webhook_url</c> origins with most failures in a row.</summary>
    public IReadOnlyList<FailingTarget> Failing { get; init; } = [];

    public int FailingCount { get; init; }
}

/// <summary>Counts attempts, not deliveries.</summary>
public abstract record AttemptActivity
{
    public required long Delivered { get; init; }
    public required long Failed { get; init; }
    public long? AverageDurationMs { get; init; }
}

public sealed record HourlyActivity : AttemptActivity
{
    public required DateTimeOffset At { get; init; }
}

public sealed record EndpointActivity : AttemptActivity
{
    public required string Id { get; init; }
    public required DeliveryStats Stats { get; init; }
    public DateTimeOffset? FailingSince { get; init; }
}

public sealed record FailingTarget
{
    public string? EndpointId { get; init; }
    public required string Url { get; init; }
    public required DateTimeOffset FailingSince { get; init; }
    public required long Failures { get; init; }
    public required long AwaitingRetry { get; init; }
    public string? DeliveryId { get; init; }
    public int? LastStatusCode { get; init; }
    public string? LastErrorCode { get; init; }
}
