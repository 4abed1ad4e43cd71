using System.Text.Json;

namespace Arauto;

/// <summary>Amounts are whole cents.</summary>
[SnakeCase]
public sealed record Charge
{
    public required string Id { get; init; }
    public required long Amount { get; init; }
    public required string Currency { get; init; }
    public required string Status { get; init; }
    public required string PaymentMethod { get; init; }
    public long AmountPaid { get; init; }
    public required long AmountRefunded { get; init; }
    public Customer? Customer { get; init; }
    public PixDetails? Pix { get; init; }
    public JsonElement? Metadata { get; init; }
    public string? ExternalId { get; init; }
    public string? Utm { get; init; }
    public DateTimeOffset? ExpiresAt { get; init; }
    public string? ExpectedPayerDocument { get; init; }
    public string? EndToEndId { get; init; }
    public required DateTimeOffset CreatedAt { get; init; }
    public required IReadOnlyList<Refund> Refunds { get; init; }
    public int? Revision { get; init; }
}

[SnakeCase]
public sealed record Customer
{
    public string? Name { get; init; }
    public string? Email { get; init; }
    public string? Document { get; init; }
    public string? Phone { get; init; }
}

[SnakeCase]
public sealed record PixDetails
{
    public string? Txid { get; init; }

    /// <summary>The BR Code that the payer copies or scans.</summary>
    public string? QrCode { get; init; }
}

[SnakeCase]
public sealed record Refund
{
    /// <summary>Null in Moonip's events, which leave it out.</summary>
    public string? Id { get; init; }

    public required long Amount { get; init; }

    /// <summary><c>MERCHANT</c> or <c>AUTOMATIC_PAYER_RESTRICTION</c>.</summary>
    public required string Origin { get; init; }

    public string? Reason { get; init; }
    public string? EndToEndId { get; init; }
}

[SnakeCase]
public sealed record Payout
{
    public required string Id { get; init; }
    public required long Amount { get; init; }
    public required string Currency { get; init; }
    public required string Status { get; init; }
    public string? ExternalId { get; init; }
    public string? Utm { get; init; }
    public string? FailureCode { get; init; }
    public string? FailureMessage { get; init; }
    public required DateTimeOffset CreatedAt { get; init; }
}

/// <summary>A Pix dispute.</summary>
[SnakeCase]
public sealed record MedCase
{
    public required string Id { get; init; }
    public required string Type { get; init; }
    public required string Status { get; init; }
    public required long Amount { get; init; }
    public required string Currency { get; init; }
    public string? ChargeId { get; init; }
    public JsonElement? ChargeMetadata { get; init; }
    public string? CustomerName { get; init; }
    public string? Reason { get; init; }
    public DateTimeOffset? ResponseDeadline { get; init; }
    public DateTimeOffset? EvidenceRequestedAt { get; init; }
    public string? AppealReason { get; init; }
    public DateTimeOffset? AppealedAt { get; init; }
    public required int EvidenceCount { get; init; }
    public string? MoneyOutcome { get; init; }
    public required DateTimeOffset OpenedAt { get; init; }
    public DateTimeOffset? ClosedAt { get; init; }
    public required DateTimeOffset CreatedAt { get; init; }
    public required DateTimeOffset UpdatedAt { get; init; }
}

public sealed record ListMedCasesQuery
{
    public string? Status { get; init; }
    public string? ChargeId { get; init; }
    public DateTimeOffset? Since { get; init; }
    public DateTimeOffset? Until { get; init; }
    public int? Limit { get; init; }
    public string? Cursor { get; init; }
}

public sealed record MedCasePage
{
    public required IReadOnlyList<MedCase> Data { get; init; }
    public required bool HasMore { get; init; }
    public string? NextCursor { get; init; }
}
