using System.Text.Json;
using System.Text.Json.Serialization;

namespace Arauto;

/// <summary>Says which deliveries are meant.</summary>
public abstract record DeliverySelection
{
    /// <summary>One of <see cref="DeliveryStatus"/>.</summary>
    public string? Status { get; init; }

    /// <summary>Only live or test deliveries: one of <see cref="EndpointMode"/>.</summary>
    public string? Mode { get; init; }

    public string? EventType { get; init; }
    public string? EndpointId { get; init; }
    public string? EventId { get; init; }

    /// <summary>The id of a charge, payout or MED case.</summary>
    public string? ResourceId { get; init; }

    public string? ExternalId { get; init; }

    /// <summary>Any id of a payment, event or delivery, a txid, or a top-level metadata value.</summary>
    [JsonPropertyName("q")]
    public string? Search { get; init; }

    /// <summary><c>loose</c> also finds the last part of an id, and a CPF or CNPJ. Or <c>exact</c>.</summary>
    public string? Match { get; init; }

    /// <summary><c>exhaustion</c> takes only those that ran out of attempts.</summary>
    public string? EndedBy { get; init; }

    public DateTimeOffset? Since { get; init; }
    public DateTimeOffset? Until { get; init; }
}

public abstract record DeliveryFilter : DeliverySelection
{
    /// <summary>The size of one page.</summary>
    public int? Limit { get; init; }
}

public sealed record ListDeliveriesQuery : DeliveryFilter
{
    public int? Offset { get; init; }
}

public sealed record ListWebhookEventsQuery : DeliveryFilter
{
    public string? Cursor { get; init; }
}

public sealed record BulkReplayRequest : DeliveryFilter
{
    public string? Cursor { get; init; }
}

public sealed record BulkReplayResult
{
    public required int Replayed { get; init; }
    public required int Skipped { get; init; }

    /// <summary>Null on the last page.</summary>
    public string? NextCursor { get; init; }
}

/// <summary>One event on its way to one endpoint.</summary>
public record Delivery
{
    public required string Id { get; init; }
    public required string EventId { get; init; }
    public required string EventType { get; init; }

    /// <summary>Null when it goes to a payment's <c>webhook_url</c>.</summary>
    public string? EndpointId { get; init; }

    public required string Url { get; init; }
    public string? ResourceId { get; init; }
    public string? ExternalId { get; init; }
    public required bool Test { get; init; }
    public required string Status { get; init; }
    public required int Attempts { get; init; }
    public required int MaxAttempts { get; init; }
    public int? LastStatusCode { get; init; }
    public string? LastError { get; init; }
    public string? LastErrorCode { get; init; }
    public DateTimeOffset? NextRetryAt { get; init; }
    public DateTimeOffset? DeliveredAt { get; init; }
    public required bool Exhausted { get; init; }
    public string? CancelReason { get; init; }
    public string? SupersededById { get; init; }
    public required DateTimeOffset CreatedAt { get; init; }
    public required JsonElement Payload { get; init; }
}

public sealed record DeliveryDetail : Delivery
{
    public string? LastResponseBody { get; init; }
    public string? PaymentMethod { get; init; }
    public required IReadOnlyList<DeliveryAttempt> Logs { get; init; }
    public required DeliveryTarget Endpoint { get; init; }

    /// <summary>Set when older logs did not fit in the answer.</summary>
    public int? NextLogsBefore { get; init; }
}

public sealed record DeliveryTarget
{
    public required string Url { get; init; }
    public required string Status { get; init; }
}

public sealed record DeliveryAttempt
{
    public required string Id { get; init; }
    public required string DeliveryId { get; init; }
    public required int Attempt { get; init; }
    public int? StatusCode { get; init; }
    public string? Error { get; init; }
    public string? ErrorCode { get; init; }
    public string? ResponseBody { get; init; }

    /// <summary>In milliseconds.</summary>
    public required long Duration { get; init; }

    public required string Url { get; init; }
    public required IReadOnlyDictionary<string, string> RequestHeaders { get; init; }

    /// <summary>The text that was signed.</summary>
    public required string RequestBody { get; init; }

    public required DateTimeOffset CreatedAt { get; init; }
}

public sealed record DeliveryPage
{
    public required IReadOnlyList<Delivery> Data { get; init; }
    public required int Limit { get; init; }
    public required int Offset { get; init; }
    public required bool HasMore { get; init; }

    /// <summary>Where the next page starts. A page of large items ends early.</summary>
    public int? NextOffset { get; init; }

    /// <summary>The filters that were invalid, and so ignored.</summary>
    public IReadOnlyList<string> Warnings { get; init; } = [];
}

public sealed record EventPage
{
    public required IReadOnlyList<Delivery> Data { get; init; }

    /// <summary>Null on the last page.</summary>
    public string? NextCursor { get; init; }

    /// <summary>The filters that were invalid, and so ignored.</summary>
    public IReadOnlyList<string> Warnings { get; init; } = [];
}
