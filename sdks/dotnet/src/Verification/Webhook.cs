using System.Collections.Specialized;

namespace Arauto;

/// <summary>Verifies and reads deliveries of every dialect. It needs no client and no API key.</summary>
public static class Webhook
{
    public const int DefaultToleranceSeconds = 300;

    /// <summary>Whether the request is a genuine, recent delivery. <c>Parse</c> tells why it is not.</summary>
    /// <param name="body">The bytes as they arrived, before any JSON parsing.</param>
    /// <param name="headers">Any map of headers, such as <c>HttpRequest.Headers</c> or a dictionary.</param>
    /// <param name="secret">The endpoint's secret, or several.</param>
    /// <param name="toleranceSeconds">How far the signature's timestamp may be from now.</param>
    /// <param name="signatureHeader">By default, the only header whose name ends in <c>-signature</c>.</param>
    /// <exception cref="ArautoConfigurationException">A secret is empty.</exception>
    public static bool Verify<TValue>(
        RawBody body, IEnumerable<KeyValuePair<string, TValue>> headers, WebhookSecrets secret,
        int toleranceSeconds = DefaultToleranceSeconds, string? signatureHeader = null, TimeProvider? clock = null) =>
        IsGenuine(body, DeliveryHeaders.From(headers, signatureHeader), secret, toleranceSeconds, clock);

    /// <summary>Whether a request with <c>HttpListener</c>'s kind of headers is a genuine, recent delivery.</summary>
    public static bool Verify(
        RawBody body, NameValueCollection headers, WebhookSecrets secret,
        int toleranceSeconds = DefaultToleranceSeconds, string? signatureHeader = null, TimeProvider? clock = null) =>
        IsGenuine(body, DeliveryHeaders.From(headers, signatureHeader), secret, toleranceSeconds, clock);

    /// <summary>Checks a bare signature. Standard Webhooks signs other headers too, so it needs the map.</summary>
    public static bool Verify(
        RawBody body, string? signature, WebhookSecrets secret,
        int toleranceSeconds = DefaultToleranceSeconds, TimeProvider? clock = null) =>
        IsGenuine(body, DeliveryHeaders.FromSignature(signature), secret, toleranceSeconds, clock);

    /// <summary>Verifies a delivery, with the arguments of <c>Verify</c>, and gives its event.</summary>
    /// <exception cref="ArautoSignatureException">It is not genuine, or not recent. Answer 401.</exception>
    /// <exception cref="ArautoConfigurationException">A secret is empty.</exception>
    public static WebhookEvent Parse<TValue>(
        RawBody body, IEnumerable<KeyValuePair<string, TValue>> headers, WebhookSecrets secret,
        int toleranceSeconds = DefaultToleranceSeconds, string? signatureHeader = null, TimeProvider? clock = null) =>
        ReadEvent(body, DeliveryHeaders.From(headers, signatureHeader), secret, toleranceSeconds, clock);

    /// <summary>Verifies a request with <c>HttpListener</c>'s kind of headers, and gives its event.</summary>
    public static WebhookEvent Parse(
        RawBody body, NameValueCollection headers, WebhookSecrets secret,
        int toleranceSeconds = DefaultToleranceSeconds, string? signatureHeader = null, TimeProvider? clock = null) =>
        ReadEvent(body, DeliveryHeaders.From(headers, signatureHeader), secret, toleranceSeconds, clock);

    /// <summary>
    /// Verifies a bare signature and gives the event. Without the headers it cannot tell a test delivery.
    /// </summary>
    public static WebhookEvent Parse(
        RawBody body, string? signature, WebhookSecrets secret,
        int toleranceSeconds = DefaultToleranceSeconds, TimeProvider? clock = null) =>
        ReadEvent(body, DeliveryHeaders.FromSignature(signature), secret, toleranceSeconds, clock);

    private static bool IsGenuine(
        RawBody body, DeliveryHeaders headers, WebhookSecrets secret, int toleranceSeconds, TimeProvider? clock)
    {
        try
        {
            Authenticate(body, headers, secret, toleranceSeconds, clock);
            return true;
        }
        catch (ArautoSignatureException)
        {
            return false;
        }
    }

    private static WebhookEvent ReadEvent(
        RawBody body, DeliveryHeaders headers, WebhookSecrets secret, int toleranceSeconds, TimeProvider? clock) =>
        WebhookEvent.Read(body.Bytes, headers, Authenticate(body, headers, secret, toleranceSeconds, clock).StandardId);

    private static Signature Authenticate(
        RawBody body, DeliveryHeaders headers, WebhookSecrets? secret, int toleranceSeconds, TimeProvider? clock)
    {
        if (secret is null)
        {
            throw WebhookSecrets.Empty();
        }
        if (toleranceSeconds < 0)
        {
            throw new ArautoConfigurationException("toleranceSeconds must be 0 or more.");
        }
        var signature = new Signature(headers);
        signature.Check(body.Bytes, secret, toleranceSeconds, (clock ?? TimeProvider.System).GetUtcNow());
        return signature;
    }
}
