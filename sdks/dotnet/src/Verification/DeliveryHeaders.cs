using System.Collections.Specialized;

namespace Arauto;

/// <summary>The headers of one delivery. All share the signature header's prefix, whatever the brand.</summary>
internal sealed class DeliveryHeaders
{
    private const string SignatureSuffix = "-signature";

    // Hosting proxies add these to the requests that they pass on. They are never the delivery's signature.
    private static readonly string[] ProxySignatures = ["x-vercel-proxy-signature", "fly-src-signature"];

    private readonly Dictionary<string, string> values = new(StringComparer.OrdinalIgnoreCase);
    private readonly string? chosenName;

    private DeliveryHeaders(string? chosenName) =>
        this.chosenName = string.IsNullOrWhiteSpace(chosenName) ? null : chosenName.Trim();

    public static DeliveryHeaders From<TValue>(IEnumerable<KeyValuePair<string, TValue>> headers, string? chosenName)
    {
        var result = new DeliveryHeaders(chosenName);
        foreach (var (name, value) in headers)
        {
            var text = value is IEnumerable<string> lines ? string.Join(',', lines) : value?.ToString();
            if (text is not null)
            {
                result.values[name] = result.values.TryGetValue(name, out var earlier) ? $"{earlier},{text}" : text;
            }
        }
        return result;
    }

    public static DeliveryHeaders From(NameValueCollection headers, string? chosenName) =>
        From(headers.AllKeys.OfType<string>().Select(name => KeyValuePair.Create(name, headers[name])), chosenName);

    public static DeliveryHeaders FromSignature(string? signature) =>
        From([KeyValuePair.Create(SignatureSuffix, signature ?? "")], null);

    public string Signature => values[SignatureName()].Trim();

    /// <summary>The value of, say, <c>X-Acme-Event-Id</c> for the suffix <c>-event-id</c>.</summary>
    public string? Sibling(string suffix)
    {
        var signatureName = SignatureName();
        // A signature that a proxy renamed tells nothing of the brand.
        var name = EndsWith(signatureName, SignatureSuffix)
            ? signatureName[..^SignatureSuffix.Length] + suffix
            : values.Keys.FirstOrDefault(candidate => EndsWith(candidate, suffix));
        return name is null ? null : Get(name);
    }

    public string? Get(string name) => values.GetValueOrDefault(name)?.Trim() is { Length: > 0 } value ? value : null;

    private string SignatureName()
    {
        if (chosenName is not null)
        {
            return values.ContainsKey(chosenName)
                ? chosenName
                : throw new ArautoSignatureException($"The request has no signature header named {chosenName}.");
        }
        var candidates = values.Keys.Except(ProxySignatures, StringComparer.OrdinalIgnoreCase);
        return candidates.Where(name => EndsWith(name, SignatureSuffix)).ToArray() switch
        {
            [var only] => only,
            [] => throw new ArautoSignatureException(
                "The request has no signature header (a name ending in -signature). Pass all of its headers."),
            var several => throw new ArautoSignatureException(
                $"The request has {several.Length} signature headers ({string.Join(", ", several)}). "
                + "Name the right one with signatureHeader."),
        };
    }

    private static bool EndsWith(string name, string suffix) =>
        name.EndsWith(suffix, StringComparison.OrdinalIgnoreCase);
}
