namespace Arauto;

public sealed record ReplayRequest : DeliverySelection
{
    /// <summary>Only counts what matches.</summary>
    public bool? DryRun { get; init; }

    /// <summary>A repeat with it gives the same job.</summary>
    public string? IdempotencyKey { get; init; }
}

public sealed record RecoveryRequest
{
    public required DateTimeOffset Since { get; init; }
    public DateTimeOffset? Until { get; init; }

    /// <summary>Only counts what matches.</summary>
    public bool? DryRun { get; init; }

    /// <summary>A repeat with it gives the same job.</summary>
    public string? IdempotencyKey { get; init; }
}

public sealed record ReplayJob
{
    /// <summary>Null in a dry run, which makes no job and has only a status and counts.</summary>
    public string? Id { get; init; }

    /// <summary><c>replay</c> or <c>recover</c>.</summary>
    public string? Kind { get; init; }

    /// <summary><c>running</c>, <c>done</c> or <c>stopped</c>.</summary>
    public required string Status { get; init; }

    /// <summary>How many matched at its start.</summary>
    public required long Total { get; init; }

    public required long Replayed { get; init; }
    public required long Skipped { get; init; }
    public string? Tenant { get; init; }
    public DateTimeOffset? CreatedAt { get; init; }
    public DateTimeOffset? FinishedAt { get; init; }
}

public sealed record ReplayJobList
{
    public required IReadOnlyList<ReplayJob> Data { get; init; }
}
