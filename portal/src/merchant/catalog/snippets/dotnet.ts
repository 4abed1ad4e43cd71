import type { Signing, Snippet } from './snippet';

const STANDARD = `    var time = headers["webhook-timestamp"].ToString();
    var key = Convert.FromBase64String(secret.Replace("whsec_", ""));
    byte[] signed = [.. Bytes($"{headers["webhook-id"]}.{time}."), .. body];
    var expected = "v1," + Convert.ToBase64String(HMACSHA256.HashData(key, signed));
    var given = headers["webhook-signature"].ToString().Split(' ');`;

const LEGACY = `
    if (header.StartsWith("sha256=")) return IsSame(header, "sha256=" + Sign(body));`;

const timestamped = ({ signatureHeader, hasLegacy }: Signing): string => `    string Sign(byte[] content) =>
        Convert.ToHexString(HMACSHA256.HashData(Bytes(secret), content)).ToLowerInvariant();
    var header = headers["${signatureHeader}"].ToString();${hasLegacy ? LEGACY : ''}
    var given = header.Split(',', StringSplitOptions.TrimEntries);
    var time = given.FirstOrDefault(part => part.StartsWith("t="))?[2..];
    var expected = "v1=" + Sign([.. Bytes($"{time}."), .. body]);`;

export const dotnet = (signing: Signing): Snippet => ({
  file: 'receiver.cs',
  command: 'dotnet run receiver.cs',
  code: `// These two lines let .NET 10 run the file alone. In a project, leave them out.
#:sdk Microsoft.NET.Sdk.Web
#:property PublishAot=false

using System.Security.Cryptography;
using System.Text;
using System.Text.Json.Nodes;

var app = WebApplication.Create(args);
var secret = app.Configuration["WEBHOOK_SECRET"];
ArgumentException.ThrowIfNullOrEmpty(secret, "WEBHOOK_SECRET");

app.MapPost("/webhooks", async (HttpRequest request) =>
{
    using var body = new MemoryStream();
    await request.Body.CopyToAsync(body);
    if (!IsSigned(body.ToArray(), request.Headers, secret)) return Results.Unauthorized();
    if (request.Headers["${signing.testHeader}"] != "true")
    {
        // Do your work here, once for each event id.
        Console.WriteLine(JsonNode.Parse(body.ToArray()));
    }
    return Results.Ok();
});
app.Run("http://127.0.0.1:3000");

static bool IsSigned(byte[] body, IHeaderDictionary headers, string secret)
{
${signing.isStandard ? STANDARD : timestamped(signing)}
    var now = DateTimeOffset.UtcNow.ToUnixTimeSeconds();
    var isFresh = long.TryParse(time, out var seconds) && seconds >= now - 300 && seconds <= now + 300;
    return isFresh && given.Any(each => IsSame(each, expected));
}

static bool IsSame(string given, string expected) =>
    CryptographicOperations.FixedTimeEquals(Bytes(given), Bytes(expected));

static byte[] Bytes(string text) => Encoding.UTF8.GetBytes(text);
`,
});
