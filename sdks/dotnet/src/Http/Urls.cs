using System.Text.Json;

namespace Arauto;

internal static class Urls
{
    public static Uri ApiRoot(string? baseUrl)
    {
        if (!Uri.TryCreate(baseUrl?.Trim(), UriKind.Absolute, out var url)
            || url is not { Scheme: "http" or "https", Query: "", Fragment: "", UserInfo: "" })
        {
            throw new ArautoConfigurationException(
                "BaseUrl must be an address such as https://api.gateway.example, with no query or password.");
        }
        var root = url.AbsoluteUri.TrimEnd('/');
        // Gateways often publish their address with the version in it.
        var hasVersion = url.AbsolutePath.TrimEnd('/').EndsWith("/v1", StringComparison.Ordinal);
        return new Uri(hasVersion ? $"{root}/" : $"{root}/v1/");
    }

    /// <summary>An id as one path segment. Dots alone would climb to another route, even when escaped.</summary>
    public static string Segment(string? id) => id is null or "" or "." or ".."
        ? throw new ArautoConfigurationException($"\"{id}\" is not an id.")
        : Uri.EscapeDataString(id);

    /// <summary>The path, with each property of the query that is set.</summary>
    public static string WithQuery(string path, object? query)
    {
        var pairs = JsonSerializer.SerializeToElement(query ?? new object(), Json.Api)
            .EnumerateObject()
            .Select(field => $"{field.Name}={Uri.EscapeDataString(field.Value.ToString())}")
            .ToArray();
        return pairs.Length == 0 ? path : $"{path}?{string.Join('&', pairs)}";
    }
}
