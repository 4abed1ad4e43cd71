namespace Arauto;

public sealed record Account
{
    public required string Id { get; init; }
    public required string Name { get; init; }
    public required Brand Brand { get; init; }
    public required AccountAccess Access { get; init; }
    public required bool HttpsOnly { get; init; }

    /// <summary>When the account's previous secret stops signing.</summary>
    public DateTimeOffset? SecretGraceUntil { get; init; }
}

public sealed record AccountAccess
{
    public required bool CanManage { get; init; }

    /// <summary><c>live</c> or <c>test</c>.</summary>
    public required string Mode { get; init; }

    /// <summary>When a portal link ends.</summary>
    public DateTimeOffset? ExpiresAt { get; init; }
}

public sealed record Brand
{
    public required string Id { get; init; }
    public required string Name { get; init; }
    public required string Dialect { get; init; }
    public string? Color { get; init; }
    public string? Logo { get; init; }
    public required string SignatureHeader { get; init; }
    public required string TestHeader { get; init; }
    public required double TimeoutSeconds { get; init; }
    public required IReadOnlyList<double> RetryDelaysSeconds { get; init; }
    public required bool MoveDeliveries { get; init; }
    public required string DefaultMode { get; init; }

    /// <summary>Each retired name with its replacement.</summary>
    public required IReadOnlyDictionary<string, string> RetiredEvents { get; init; }

    /// <summary>Signed <c>sha256=</c>, so during a grace period only with the old secret.</summary>
    public IReadOnlyList<string> SingleSignatureEvents { get; init; } = [];
}
