using System.Text.Json;
using System.Text.Json.Serialization;

namespace Arauto;

/// <summary>
/// The data of <c>charge.*</c>. Moonip's dialect leaves most fields out, except in <c>charge.created</c>.
/// </summary>
[SnakeCase]
public sealed record ChargeEventData
{
    public required string Id { get; init; }
    public required long Amount { get; init; }
    public required string Currency { get; init; }
    public required string Status { get; init; }
    public string? PaymentMethod { get; init; }
    public long? AmountPaid { get; init; }
    public long? AmountRefunded { get; init; }
    public Refund? Refund { get; init; }
    public IReadOnlyList<Refund>? Refunds { get; init; }
    public Customer? Customer { get; init; }
    public PixDetails? Pix { get; init; }
    public JsonElement? Metadata { get; init; }
    public string? ExternalId { get; init; }
    public string? Utm { get; init; }
    public string? EndToEndId { get; init; }
    public DateTimeOffset? ExpiresAt { get; init; }
    public DateTimeOffset? CreatedAt { get; init; }

    /// <summary>Of a <c>charge.updated</c>. The highest stands.</summary>
    public int? Revision { get; init; }
}

/// <summary>The data of <c>payout.*</c>. Moonip's dialect sends only the id, the status and the failure.</summary>
[SnakeCase]
public sealed record PayoutEventData
{
    public required string Id { get; init; }
    public required string Status { get; init; }
    public string? FailureCode { get; init; }
    public string? FailureMessage { get; init; }
    public long? Amount { get; init; }
    public string? Currency { get; init; }
    public string? ExternalId { get; init; }
    public string? Utm { get; init; }
    public DateTimeOffset? CreatedAt { get; init; }
}

/// <summary>The data of Moonip's <c>med.resolved</c>.</summary>
public sealed record MedResolvedEventData
{
    /// <summary>The case's id without <c>med_</c>.</summary>
    [JsonPropertyName("infractionId")]
    public required string InfractionId { get; init; }

    /// <summary>The charge's id without <c>ch_</c>.</summary>
    [JsonPropertyName("transactionId")]
    public string? TransactionId { get; init; }

    public required long Amount { get; init; }
    public required string Currency { get; init; }

    /// <summary>One of <see cref="MoneyOutcome"/>.</summary>
    public required string Outcome { get; init; }

    [JsonPropertyName("occurredAt")]
    public required DateTimeOffset OccurredAt { get; init; }
}

/// <summary>The flat body of Moneyfly's <c>deposit.*</c> and <c>payout.*</c>.</summary>
[SnakeCase]
public sealed record MoneyflyEventData
{
    public required string InternalId { get; init; }
    public string? ExternalId { get; init; }
    public required string Status { get; init; }
    public required long AmountCents { get; init; }
    public string? Utm { get; init; }
    public required DateTimeOffset Timestamp { get; init; }
    public required int Attempt { get; init; }
}
