using System.Text.Json;

namespace Arauto;

public sealed record FeedQuery
{
    /// <summary>An earlier <see cref="FeedPage.NextCursor"/>, or <c>now</c> to start at the end.</summary>
    public string? After { get; init; }

    public int? Limit { get; init; }

    /// <summary>Seconds to hold an empty answer, up to 30.</summary>
    public int? Wait { get; init; }

    /// <summary><c>text</c> gives each payload as a JSON string with the very bytes that are sent.</summary>
    public string? Payload { get; init; }
}

public sealed record FeedPage
{
    public required IReadOnlyList<FeedEvent> Data { get; init; }
    public required string NextCursor { get; init; }
}

public sealed record FeedEvent
{
    public required string Id { get; init; }
    public required string Type { get; init; }
    public required bool Test { get; init; }
    public required DateTimeOffset CreatedAt { get; init; }
    public required JsonElement Payload { get; init; }
}

public sealed record CatalogEntry
{
    public required string Name { get; init; }
    public required string Description { get; init; }
    public required JsonElement Example { get; init; }
}
