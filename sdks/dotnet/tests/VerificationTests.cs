using System.Collections.Specialized;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using Microsoft.AspNetCore.Http;

namespace Arauto.Tests;

internal static class VerificationTests
{
    private const string Secret = "7d1f0c5e9a3b48d2a6c4e8f1b0937d5c";
    private const string Envelope = """
        {"id":"evt_1","object":"event","type":"charge.paid","data":{"object":{"id":"ch_1","amount":1000,
        "currency":"BRL","status":"paid","customer":{"name":"Conceição \"\\\/\n\ud83c"},
        "metadata":{"n":9007199254740993}}}}
        """;

    private static readonly TestClock Clock = new();
    private static readonly WebhooksResource Webhooks = Client().Webhooks;

    public static void PassesTheSharedVectors()
    {
        var file = JsonElement.Parse(File.ReadAllText(Path.Join(AppContext.BaseDirectory, "signature-vectors.json")));
        var clock = new TestClock(file.GetProperty("now").GetInt64());
        var tolerance = file.GetProperty("toleranceSeconds").GetInt32();
        True(file.GetProperty("cases").GetArrayLength() > 0);
        foreach (var vector in file.GetProperty("cases").EnumerateArray())
        {
            var body = Encoding.UTF8.GetBytes(vector.GetProperty("body").ToString());
            var secrets = Strings(vector.GetProperty("secrets"));
            var headers = vector.GetProperty("headers").EnumerateObject()
                .ToDictionary(header => header.Name, header => Strings(header.Value));
            var named = vector.TryGetProperty("signatureHeader", out var name) ? name.ToString() : null;

            var verified = Outcome(() => Webhook.Verify(body, headers, secrets, tolerance, named, clock));
            var parsed = Outcome(() => Webhook.Parse(body, headers, secrets, tolerance, named, clock).Type.Length > 0);
            var expected = vector.GetProperty("expect").ToString() switch
            {
                "valid" => ("True", "True"),
                "invalid" => ("False", nameof(ArautoSignatureException)),
                _ => (nameof(ArautoConfigurationException), nameof(ArautoConfigurationException)),
            };
            Equal(expected, (verified, parsed), vector.GetProperty("name").ToString());
        }
    }

    public static void TakesTheUsualKindsOfHeadersBodiesAndSecrets()
    {
        var signature = Sign(Envelope);
        var bytes = Encoding.UTF8.GetBytes(Envelope);
        using var message = new HttpRequestMessage { Headers = { { "X-Acme-Signature", signature } } };
        var collection = new NameValueCollection { ["x-acme-signature"] = signature };

        True(Webhooks.Verify(Envelope, Signed(Envelope), Secret));
        True(Webhooks.Verify(bytes, new HeaderDictionary { ["X-Acme-Signature"] = signature }, ["old", Secret]));
        True(Webhooks.Verify(bytes.AsMemory(), message.Headers, new List<string> { Secret }));
        True(Webhooks.Verify(bytes, collection, $"{Secret}\n"));
        True(Webhooks.Verify(bytes, signature, Secret));
        True(!Webhooks.Verify(bytes, signature, "other") && !Webhooks.Verify(bytes, collection, "other"));
        Equal("evt_1", Webhooks.Parse(bytes, collection, Secret).Id);
        Equal("evt_1", Webhooks.Parse(bytes, signature, Secret).Id);
    }

    public static void ACallsSignatureHeaderBeatsTheClients()
    {
        var headers = Signed(Envelope, ("X-Proxy-Signature", "abc"), ("X-Acme-Test", "true"));
        True(Client("x-acme-signature").Webhooks.Parse(Envelope, headers, Secret).Test);
        True(!Client("X-Proxy-Signature").Webhooks.Verify(Envelope, headers, Secret));
        True(Client("X-Proxy-Signature").Webhooks.Verify(Envelope, headers, Secret, 300, "X-Acme-Signature"));
    }

    public static void ErrorsNameTheLikelyMistake()
    {
        static string Why(string body, Dictionary<string, string> headers) =>
            Throws<ArautoSignatureException>(() => Webhooks.Parse(body, headers, Secret)).Message;

        Contains("raw body", Why(Envelope.ReplaceLineEndings(""), Signed(Envelope)));
        Contains("model binding", Why("", Signed(Envelope)));
        Contains("no signature header", Why(Envelope, []));
        Contains("X-Acme-Signature, X-Proxy-Signature", Why(Envelope, Signed(Envelope, ("X-Proxy-Signature", "a"))));
        Contains("301 s old", Why(Envelope, new() { ["A-Signature"] = Sign(Envelope, TestClock.Start - 301) }));
        Contains("in the future", Why(Envelope, new() { ["A-Signature"] = Sign(Envelope, long.MaxValue) }));
        Contains("unknown form", Why(Envelope, new() { ["A-Signature"] = "abc" }));
        Contains("webhook-id", Why(Envelope, new() { ["webhook-signature"] = "v1,YWJj" }));
        Contains(
            "not a JSON object", Throws<ArautoException>(() => Webhooks.Parse("[]", Signed("[]"), Secret)).Message);
    }

    public static void AMissingSecretIsAnErrorWhateverTheRequest()
    {
        foreach (var secret in new[] { null, "", " \n", "whsec_" })
        {
            Throws<ArautoConfigurationException>(() => Webhook.Verify(Envelope, "", secret));
        }
        Throws<ArautoConfigurationException>(() => Webhook.Verify(Envelope, "", []));
        Throws<ArautoConfigurationException>(() => Webhook.Verify(Envelope, "", null!));
        Throws<ArautoConfigurationException>(() => Webhooks.Verify(Envelope, Sign(Envelope), [Secret, ""]));
    }

    public static void ReadsAStandardSecretAsBase64AndNeverAsAnEmptyKey()
    {
        static bool Accepts(byte[] key, string secret)
        {
            var digest = HMACSHA256.HashData(key, Encoding.UTF8.GetBytes($"evt_1.{TestClock.Start}.{{}}"));
            var headers = new Dictionary<string, string>
            {
                ["webhook-id"] = "evt_1",
                ["webhook-timestamp"] = $"{TestClock.Start}",
                ["webhook-signature"] = $"v1,{Convert.ToBase64String(digest)}",
            };
            return Webhooks.Verify("{}", headers, secret);
        }

        var key = "abcdefg"u8.ToArray();
        True(Accepts(key, "whsec_YWJjZGVmZw==") && Accepts(key, "whsec_YWJjZGVmZw") && Accepts(key, "YWJjZGVmZw=="));
        True(!Accepts([], "not-base64!") && !Accepts([], "whsec_=="));
    }

    public static void TheSignedBodyBeatsTheHeaders()
    {
        var headers = Signed(
            Envelope, ("X-Acme-Event-Id", "evt_2"), ("X-Acme-Event-Type", "x.y"), ("X-Acme-Delivery-Id", "d1"),
            ("X-AB-Test", "true"));
        var parsed = Webhooks.Parse(Envelope, headers, Secret);
        Equal(("evt_1", "charge.paid", "d1", false), (parsed.Id, parsed.Type, parsed.DeliveryId, parsed.Test));
    }

    public static void DataKeepsItsDigitsAndCharacters()
    {
        var parsed = Webhooks.Parse(Envelope, Signed(Envelope), Secret);
        var charge = parsed.DataAs<ChargeEventData>();
        Equal("9007199254740993", charge.Metadata?.GetProperty("n").GetRawText());
        Equal("Conceição \"\\/\n\ud83c", charge.Customer?.Name);
        Equal(Envelope, parsed.Payload.GetRawText());
        Contains("no MedCase", Throws<ArautoException>(parsed.DataAs<MedCase>).Message);
    }

    public static void ReadsALegacyBodyOfAnUnknownType()
    {
        const string body = """{"event":"invoice.issued","data":{"object":{"a":1},"due_cents":5}}""";
        var parsed = Webhooks.Parse(body, Signed(body), Secret);
        Equal((null, "invoice.issued", 5), (parsed.Id, parsed.Type, parsed.DataAs<Invoice>().DueCents));
        Equal("evt_3", Webhooks.Parse(body, Signed(body, ("x-acme-event-id", "evt_3")), Secret).Id);
    }

    private static ArautoClient Client(string? signatureHeader = null) => new(new ArautoClientOptions
    {
        ApiKey = "unused",
        BaseUrl = "http://127.0.0.1",
        WebhookSignatureHeader = signatureHeader,
        Clock = Clock,
    });

    private static string Sign(string body, long at = TestClock.Start)
    {
        var digest = HMACSHA256.HashData(Encoding.UTF8.GetBytes(Secret), Encoding.UTF8.GetBytes($"{at}.{body}"));
        return $"t={at},v1={Convert.ToHexStringLower(digest)}";
    }

    private static Dictionary<string, string> Signed(string body, params (string, string)[] others) =>
        others.Prepend(("X-Acme-Signature", Sign(body))).ToDictionary();

    private static string[] Strings(JsonElement value) =>
        value.ValueKind == JsonValueKind.Array ? value.Deserialize<string[]>()! : [value.ToString()];

    private static string Outcome(Func<bool> call)
    {
        try
        {
            return call().ToString();
        }
        catch (ArautoException error)
        {
            return error.GetType().Name;
        }
    }

    private sealed record Invoice(int DueCents);
}
