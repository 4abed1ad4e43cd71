using System.Collections;
using System.Runtime.CompilerServices;

namespace Arauto;

/// <summary>One signing secret, or several during a rotation. Pass a string, or <c>[current, previous]</c>.</summary>
[CollectionBuilder(typeof(WebhookSecrets), nameof(Create))]
public sealed class WebhookSecrets : IEnumerable<string>
{
    internal const string StandardPrefix = "whsec_";

    private readonly string[] secrets;

    private WebhookSecrets(string?[] given)
    {
        // No secret holds a space, but one read from a file often ends in a newline.
        secrets = [.. given.Select(secret => secret?.Trim() ?? "")];
        if (secrets.Length == 0 || secrets.Any(secret => secret is "" or StandardPrefix))
        {
            throw Empty();
        }
    }

    /// <exception cref="ArautoConfigurationException">There is no secret, or one is empty.</exception>
    public static WebhookSecrets Create(params ReadOnlySpan<string> secrets) => new(secrets.ToArray());

    public static implicit operator WebhookSecrets(string? secret) => new([secret]);

    public static implicit operator WebhookSecrets(string[] secrets) => new(secrets ?? []);

    public static implicit operator WebhookSecrets(List<string> secrets) => new([.. secrets ?? []]);

    public IEnumerator<string> GetEnumerator() => secrets.AsEnumerable().GetEnumerator();

    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

    internal static ArautoConfigurationException Empty() => new(
        "The webhook secret is empty, so anybody could sign with it. Check that its environment variable is set.");
}
