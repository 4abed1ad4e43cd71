// A receiver for every dialect:  WEBHOOK_SECRET=… PORT=3000 dotnet run
using System.Security.Cryptography;
using Arauto;
using Receiver;

// During a rotation, give both secrets with a comma between them.
var secretList = Environment.GetEnvironmentVariable("WEBHOOK_SECRET") ?? "";
var secrets = secretList.Split(',', StringSplitOptions.TrimEntries | StringSplitOptions.RemoveEmptyEntries);
if (secrets.Length == 0 || !ushort.TryParse(Environment.GetEnvironmentVariable("PORT") ?? "3000", out var port))
{
    Console.Error.WriteLine("Set WEBHOOK_SECRET to the endpoint's secret, and PORT (optional) to a port number.");
    return 1;
}

var builder = WebApplication.CreateSlimBuilder(args);
builder.Logging.SetMinimumLevel(LogLevel.Warning);
var app = builder.Build();

var database = new Database(Environment.GetEnvironmentVariable("DATABASE_FILE") ?? "receiver.json");

app.MapPost("/webhooks", async (HttpRequest request) =>
{
    // The signature covers the exact bytes, so nothing may bind or parse the body first.
    using var buffer = new MemoryStream();
    await request.Body.CopyToAsync(buffer, request.HttpContext.RequestAborted);
    var body = buffer.ToArray();

    WebhookEvent webhook;
    try
    {
        webhook = Webhook.Parse(body, request.Headers, secrets);
    }
    catch (ArautoSignatureException error)
    {
        Console.WriteLine($"refused: {error.Message}");
        return Results.Unauthorized();
    }

    if (webhook.Test)
    {
        Console.WriteLine($"set aside test {webhook.Type} {webhook.Id}");
        return Results.Ok();
    }

    // The event id, because a delivery that moves to another endpoint gets a new delivery id.
    var key = webhook.Id ?? Convert.ToHexString(SHA256.HashData(body));
    // One transaction: if the work throws, the mark goes with it, the answer is 500, and the retry does the work.
    var isNew = database.InTransaction(tables =>
    {
        if (!tables.SeenEvents.Add(key))
        {
            return false;
        }
        Handle(webhook, tables);
        return true;
    });
    Console.WriteLine($"{(isNew ? "handled" : "skipped repeat")} {webhook.Type} {key}");
    return Results.Ok();
});

app.Urls.Add($"http://127.0.0.1:{port}");
await app.StartAsync();
Console.WriteLine($"listening on {app.Urls.Single()}/webhooks");
await app.WaitForShutdownAsync();
return 0;

// Keep this under a few seconds, and queue anything slower. A type that is not listed needs nothing but the 200.
static void Handle(WebhookEvent webhook, Tables tables)
{
    switch (webhook.Type)
    {
        case "charge.paid":
            var charge = webhook.DataAs<ChargeEventData>();
            tables.Payments.Add(new(charge.Id, charge.Amount));
            break;
        case "deposit.paid":
            var deposit = webhook.DataAs<MoneyflyEventData>();
            tables.Payments.Add(new(deposit.InternalId, deposit.AmountCents));
            break;
    }
}
