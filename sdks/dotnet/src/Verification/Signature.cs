using System.Globalization;
using System.Security.Cryptography;
using System.Text;
using System.Text.RegularExpressions;

namespace Arauto;

/// <summary>A signature header, taken apart. The three schemes are all HMAC-SHA256 of a prefix and the body.</summary>
internal sealed partial class Signature
{
    private readonly string[] candidates;
    private readonly string signedPrefix = "";
    private readonly long? signedAt;

    public Signature(DeliveryHeaders headers)
    {
        var header = headers.Signature;
        if (header.Length == 0)
        {
            throw new ArautoSignatureException("The signature is empty or missing.");
        }

        candidates = ValuesAfter("v1,", header);
        if (candidates.Length > 0)
        {
            StandardId = StandardHeader(headers, "webhook-id");
            var timestamp = StandardHeader(headers, "webhook-timestamp");
            (signedPrefix, signedAt) = ($"{StandardId}.{timestamp}.", ReadSeconds(timestamp));
            return;
        }

        candidates = ValuesAfter("v1=", header);
        if (candidates.Length > 0)
        {
            var timestamp = ValuesAfter("t=", header).FirstOrDefault();
            (signedPrefix, signedAt) = ($"{timestamp}.", ReadSeconds(timestamp));
            return;
        }

        candidates = ValuesAfter("sha256=", header) is { Length: > 0 } digests
            ? digests
            : throw new ArautoSignatureException(
                "The signature has an unknown form. Pass the whole header: t=…,v1=… or sha256=… or v1,….");
    }

    /// <summary>The event id that Standard Webhooks signs. Null in the other schemes.</summary>
    public string? StandardId { get; }

    /// <exception cref="ArautoSignatureException">It does not match, or is not recent.</exception>
    public void Check(ReadOnlyMemory<byte> body, WebhookSecrets secrets, int toleranceSeconds, DateTimeOffset now)
    {
        // Otherwise a captured `t=T,v1=X` would pass for ever, as `sha256=X` over "T.body".
        if (signedAt is null && StartsWithTimestamp(body.Span))
        {
            throw new ArautoSignatureException("A timestamped signature was presented as a sha256= one.");
        }

        if (!secrets.Any(secret => Matches(body.Span, secret)))
        {
            throw new ArautoSignatureException(body.IsEmpty
                ? "The signature does not match, and the body is empty. Something, such as model binding, probably "
                    + "read the request's stream first."
                : "The signature does not match. Pass the raw body, not JSON that was parsed and serialised again, "
                    + "and check that the secret is this endpoint's current one.");
        }

        // Checked second, so that this message is only ever about a genuine delivery.
        if (now.ToUnixTimeSeconds() - signedAt is { } age && Math.Abs(age) > toleranceSeconds)
        {
            throw new ArautoSignatureException(
                $"The signature's timestamp is {Math.Abs(age)} s {(age > 0 ? "old" : "in the future")}, past the "
                + $"tolerance of {toleranceSeconds} s. It is a replay, or this machine's clock is wrong.");
        }
    }

    private static bool StartsWithTimestamp(ReadOnlySpan<byte> body) =>
        body.IndexOfAnyExceptInRange((byte)'0', (byte)'9') is > 0 and var end && body[end] == '.';

    private bool Matches(ReadOnlySpan<byte> body, string secret)
    {
        var key = StandardId is null ? Encoding.UTF8.GetBytes(secret) : StandardKey(secret);
        if (key.Length == 0)
        {
            return false;
        }
        using var hmac = IncrementalHash.CreateHMAC(HashAlgorithmName.SHA256, key);
        hmac.AppendData(Encoding.UTF8.GetBytes(signedPrefix));
        hmac.AppendData(body);
        var digest = hmac.GetHashAndReset();
        var expected = Encoding.UTF8.GetBytes(
            StandardId is null ? Convert.ToHexStringLower(digest) : Convert.ToBase64String(digest));
        return candidates.Any(
            given => CryptographicOperations.FixedTimeEquals(Encoding.UTF8.GetBytes(given), expected));
    }

    // The sender picks the scheme, so another dialect's secret is a mismatch here and not a configuration error.
    private static byte[] StandardKey(string secret)
    {
        var digits = StandardSecret().Match(secret).Groups[1].Value;
        // An imported secret may be badly padded. The server ignores a last digit that makes no whole byte.
        digits = digits.Length % 4 == 1 ? digits[..^1] : digits;
        return Convert.FromBase64String(digits.PadRight((digits.Length + 3) / 4 * 4, '='));
    }

    // Entries are parted by commas or spaces. `v1,v1,X` gives both `v1` and `X`.
    private static string[] ValuesAfter(string label, string header) =>
        [.. Regex.Matches(header, $@"(?<=(?:^|[\s,]){label})[^\s,]+").Select(match => match.Value)];

    private static string StandardHeader(DeliveryHeaders headers, string name) =>
        headers.Get(name) ?? throw new ArautoSignatureException(
            $"A Standard Webhooks signature also covers the {name} header, which is missing. Pass all the headers.");

    private static long ReadSeconds(string? timestamp) =>
        long.TryParse(timestamp, NumberStyles.None, CultureInfo.InvariantCulture, out var seconds)
            ? seconds
            : throw new ArautoSignatureException("The signature's timestamp is missing, or is not in Unix seconds.");

    [GeneratedRegex(@"^(?:whsec_)?([A-Za-z0-9+/]{2,})={0,2}$")]
    private static partial Regex StandardSecret();
}
