using System.Text.Json;

namespace Arauto;

public sealed record AuditQuery
{
    /// <summary>Such as <c>endpoint.updated</c>.</summary>
    public string? Action { get; init; }

    /// <summary>An actor's id or name, or whom it acted for.</summary>
    public string? Actor { get; init; }

    public DateTimeOffset? Since { get; init; }
    public DateTimeOffset? Until { get; init; }
    public int? Limit { get; init; }
    public string? Cursor { get; init; }
}

public sealed record AuditPage
{
    public required IReadOnlyList<AuditEntry> Data { get; init; }

    /// <summary>Null on the last page.</summary>
    public string? NextCursor { get; init; }
}

public sealed record AuditEntry
{
    public required string Id { get; init; }
    public required DateTimeOffset At { get; init; }
    public required AuditActor Actor { get; init; }
    public required string Action { get; init; }
    public string? Tenant { get; init; }

    /// <summary>The id of what was changed.</summary>
    public string? Target { get; init; }

    /// <summary>Each field that changed. A secret shows as ***.</summary>
    public required IReadOnlyDictionary<string, AuditChange> Changes { get; init; }
}

public sealed record AuditActor
{
    public required string Kind { get; init; }
    public required string Id { get; init; }
    public required string Name { get; init; }
    public string? OnBehalfOf { get; init; }
}

public sealed record AuditChange
{
    public JsonElement? Old { get; init; }
    public JsonElement? New { get; init; }
}
