using System.Net.Http.Json;
using System.Text.Json;
using static Arauto.Tests.LoopbackServer;

namespace Arauto.Tests;

/// <summary>Drives the Arauto at ARAUTO_URL, with ARAUTO_ADMIN_KEY to make a tenant for each test.</summary>
internal static class ServerTests
{
    private static readonly string Url = Setting("ARAUTO_URL");

    public static async Task ReceivesAndVerifiesEveryDialect()
    {
        foreach (var brand in new[] { "moonip", "moneyfly", "standard" })
        {
            var type = brand == "moneyfly" ? "deposit.paid" : "charge.paid";
            var (client, _) = await TenantAsync(brand);
            await using var receiver = await StartAsync(Answer(200));
            var endpoint = await client.Webhooks.Endpoints.CreateAsync(new() { Url = receiver.Url, Events = [type] });
            var charge = await PaidChargeAsync(client);

            var request = await receiver.NextAsync();
            var parsed = client.Webhooks.Parse(request.Body, request.Headers, endpoint.Secret);
            var delivery = (await client.Webhooks.Deliveries.ListAsync()).Data.Single();
            Equal((delivery.EventId, type, true), (parsed.Id, parsed.Type, parsed.Test));
            Equal(brand == "moonip" ? delivery.Id : null, parsed.DeliveryId);
            Equal((charge.Id, 1050L), brand == "moneyfly"
                ? (parsed.DataAs<MoneyflyEventData>().InternalId, parsed.DataAs<MoneyflyEventData>().AmountCents)
                : (parsed.DataAs<ChargeEventData>().Id, parsed.DataAs<ChargeEventData>().Amount));
            Equal(brand, (await client.AccountAsync()).Brand.Dialect);
            True((await client.Webhooks.EventCatalogAsync()).Any(entry => entry.Name == type));
        }
    }

    public static async Task ReadsTheDataOfEachEventFamily()
    {
        var (client, _) = await TenantAsync();
        await using var receiver = await StartAsync(Answer(200));
        string[] types = ["charge.refunded", "payout.failed", "med_case.created", "med.resolved"];
        var endpoint = await client.Webhooks.Endpoints.CreateAsync(new() { Url = receiver.Url, Events = types });
        var charge = await PaidChargeAsync(client);
        await client.Sandbox.RefundChargeAsync(charge.Id, 50, "troca");
        await client.Sandbox.DisputeChargeAsync(charge.Id, outcome: MoneyOutcome.Lost);
        await client.Sandbox.CreatePayoutAsync(new() { Outcome = "failed", FailureCode = "invalid_pix_key" });

        var events = new Dictionary<string, WebhookEvent>();
        while (events.Count < types.Length)
        {
            var request = await receiver.NextAsync();
            var parsed = Webhook.Parse(request.Body, request.Headers, endpoint.Secret);
            events[parsed.Type] = parsed;
        }
        Equal("troca", events["charge.refunded"].DataAs<ChargeEventData>().Refund?.Reason);
        Equal("invalid_pix_key", events["payout.failed"].DataAs<PayoutEventData>().FailureCode);
        Equal(charge.Id, events["med_case.created"].DataAs<MedCase>().ChargeId);
        Equal(MoneyOutcome.Lost, events["med.resolved"].DataAs<MedResolvedEventData>().Outcome);
        Contains("evt_", events["med.resolved"].Id);
    }

    public static async Task ManagesEndpoints()
    {
        var (client, live) = await TenantAsync();
        var endpoints = client.Webhooks.Endpoints;
        await using var receiver = await StartAsync(Answer(200, "obrigado"));
        var created = await endpoints.CreateAsync(
            new() { Url = receiver.Url, Events = ["charge.paid"], Description = "Loja" });
        await endpoints.UpdateAsync(created.Id, new() { Events = ["charge.paid", "charge.failed"] });
        var endpoint = await endpoints.GetAsync(created.Id);
        Sequence(["charge.failed", "charge.paid"], endpoint.Events);
        Equal(("Loja", EndpointMode.Test), (endpoint.Description, endpoint.Mode));

        var rotated = await endpoints.RotateSecretAsync(created.Id, graceSeconds: 60);
        True(!$"{created} {rotated}".Contains(created.Secret) && !$"{rotated}".Contains(rotated.Secret));
        var result = await endpoints.TestAsync(created.Id, "charge.failed");
        Equal((true, 200, "obrigado"), (result.Success, result.StatusCode, result.ResponseBody));
        var sample = await receiver.NextAsync();
        Equal("charge.failed", Webhook.Parse(sample.Body, sample.Headers, rotated.Secret).Type);
        True(Webhook.Verify(sample.Body, sample.Headers, created.Secret));

        var checkUp = await endpoints.CheckAsync(created.Id);
        True(!checkUp.Passed);
        True(checkUp.Checks.Any(check => check is { Code: "rejects_wrong_signature", Advice: not null }));

        Equal(created.Id, (await endpoints.ListAsync()).Data.Single().Id);
        True((await endpoints.DeleteAsync(created.Id)).Deleted);
        Equal(0, (await endpoints.ListAsync()).Data.Count);
        Equal(64, (await live.Webhooks.RotateSecretAsync()).Secret.Length);
    }

    public static async Task SetsAndClearsEndpointOptions()
    {
        var (client, _) = await TenantAsync();
        var endpoints = client.Webhooks.Endpoints;
        await using var receiver = await StartAsync(Answer(200));
        var request = new CreateEndpointRequest
        {
            Url = receiver.Url,
            Events = ["charge.paid"],
            Filter = new Dictionary<string, IReadOnlyList<string>> { ["metadata.StoreId"] = ["7"] },
            Headers = new Dictionary<string, string> { ["X-Shop"] = "7" },
            OAuth2 = new() { TokenUrl = receiver.Url, ClientId = "shop", ClientSecret = "hidden" },
            RateLimit = 5,
        };
        True(!$"{request}".Contains("hidden"));
        Equal(0, (await endpoints.PreviewCreateAsync(request)).Adopted);
        var made = await endpoints.CreateAsync(request);
        Equal(
            ("7", "***", "shop", 5),
            (made.Filter?["metadata.StoreId"][0], made.Headers?["X-Shop"], made.OAuth2?.ClientId, made.RateLimit));

        Equal(0, (await endpoints.PreviewUpdateAsync(made.Id, new() { Status = EndpointStatus.Inactive })).Cancelled);
        var changed = await endpoints.UpdateAsync(
            made.Id,
            new() { Paused = true, Ordered = true, Clear = [EndpointOption.OAuth2, EndpointOption.RateLimit] });
        True(changed is { Status: "ACTIVE", OAuth2: null, RateLimit: null, Filter: not null });
        True(changed is { Paused: true, Ordered: true });
        var entries = await client.Webhooks.IterateAuditAsync(new() { Limit = 1 }).ToListAsync();
        Sequence(["endpoint.updated", "endpoint.created"], entries.Take(2).Select(entry => entry.Action));
        Equal(true, entries[0].Changes["paused"].New?.GetBoolean());
    }

    public static async Task ARepeatWithAnIdempotencyKeyGetsTheFirstAnswer()
    {
        var (client, _) = await TenantAsync();
        static async Task<string> CreateAsync(ArautoClient sender) =>
            (await sender.Sandbox.CreateChargeAsync(new() { Amount = 1 })).Id;
        var first = await CreateAsync(client.WithIdempotencyKey("order-1"));
        Equal(first, await CreateAsync(client.WithIdempotencyKey("order-1")));
        True(first != await CreateAsync(client));
        Throws<ArautoConfigurationException>(() => client.WithIdempotencyKey(""));
    }

    public static async Task RecoversAndRunsReplayJobs()
    {
        var (client, _) = await TenantAsync();
        var (endpoints, replays) = (client.Webhooks.Endpoints, client.Webhooks.Replays);
        await using var receiver = await StartAsync(Answer(200));
        var chargeId = (await client.Sandbox.TriggerEventAsync("charge.paid", amount: 700)).ResourceId;
        Equal("no_endpoint", (await client.Sandbox.TimelineAsync(chargeId)).Data.Single().Events[0].ReasonCode);
        Contains(chargeId, (await client.Webhooks.IterateFeed(payload: "text").FirstAsync()).Payload.GetString());

        var endpoint = await endpoints.CreateAsync(new() { Url = receiver.Url, Events = ["charge.paid"] });
        var job = await endpoints.RecoverAsync(endpoint.Id, new() { Since = DateTimeOffset.UtcNow.AddHours(-1) });
        await UntilAsync(client, stats => stats.Delivered == 1);
        Equal("recover", (await replays.GetAsync(job.Id!)).Kind);
        True(await replays.StartAsync(new() { Status = "DELIVERED", DryRun = true }) is { Id: null, Total: 1 });
        var empty = await replays.StartAsync(new() { EndedBy = "exhaustion" });
        Equal(0, (await replays.StopAsync(empty.Id!)).Total);
        Equal(2, (await replays.ListAsync()).Data.Count);
    }

    public static async Task PagesAndReplays()
    {
        var (client, _) = await TenantAsync("moneyfly");
        var deliveries = client.Webhooks.Deliveries;
        await using var receiver = await StartAsync(Answer(500), Answer(500), Answer(500), Answer(200));
        var endpoint = await client.Webhooks.Endpoints.CreateAsync(
            new() { Url = receiver.Url, Events = ["deposit.paid"] });
        Charge[] charges =
            [await PaidChargeAsync(client), await PaidChargeAsync(client), await PaidChargeAsync(client)];
        await UntilAsync(client, stats => stats.Failed == 3);

        await UntilAsync(async () => (await client.Webhooks.OverviewAsync(mode: EndpointMode.Test)).Failing.Count == 1);
        Equal(3, (await client.Webhooks.Endpoints.PreviewDeleteAsync(endpoint.Id)).Cancelled);
        Equal(2, (await deliveries.ListAsync(new() { Limit = 2 })).NextOffset);
        Equal(0, (await deliveries.ListAsync(new() { Mode = EndpointMode.Live })).Data.Count);
        Equal(0, (await client.Webhooks.StatsAsync(EndpointMode.Live)).Total);
        Equal(3, (await client.Webhooks.StatsAsync(EndpointMode.Test)).Total);

        var since = DateTimeOffset.UtcNow.AddHours(-1).ToOffset(TimeSpan.FromHours(-3));
        var all = await deliveries.IterateAsync(
            new() { Limit = 1, Since = since, Status = DeliveryStatus.Failed }).ToListAsync();
        Sequence(charges.Select(charge => charge.Id).Order(), all.Select(delivery => delivery.ResourceId!).Order());
        Equal(3, await client.Webhooks.IterateEventsAsync(new() { Limit = 2 }).CountAsync());
        Equal(all[1].Id, (await deliveries.ListAsync(new() { Limit = 1, Offset = 1 })).Data.Single().Id);
        Equal(1, (await client.Webhooks.EventsAsync(new() { Status = "lost" })).Warnings.Count);
        await Rejects<ArautoConfigurationException>(
            async () => await deliveries.IterateAsync(new() { Status = "lost" }).CountAsync());

        Equal(all[0].Id, (await deliveries.ReplayAsync(all[0].Id)).Id);
        Equal(2, (await deliveries.ReplayBulkAsync(new() { EndpointId = endpoint.Id })).Replayed);
        await UntilAsync(client, stats => stats.Delivered == 3);
        Sequence([500, 200], (await deliveries.GetAsync(all[0].Id)).Logs.Select(attempt => attempt.StatusCode));
        Equal(500, (await deliveries.GetAsync(all[0].Id, logsBefore: 2)).Logs.Single().StatusCode);
        var overview = await client.Webhooks.OverviewAsync(hours: 2);
        Equal((2, endpoint.Id), (overview.Series.Count, overview.Endpoints.Single().Id));
    }

    public static async Task ResumesAndFollowsTheFeed()
    {
        var (client, _) = await TenantAsync();
        var run = await client.Sandbox.RunScenarioAsync("late-payment", amount: 700);
        var feed = client.Webhooks.IterateFeed(limit: 2);
        Sequence(run.Events.Select(item => item.Id), (await feed.ToListAsync()).Select(item => item.Id));

        var next = client.Webhooks.IterateFeed(feed.Cursor, follow: true).FirstAsync();
        var metadata = new Dictionary<string, object> { ["OrderId"] = 9007199254740993 };
        await client.Sandbox.CreateChargeAsync(new() { Amount = 1, Metadata = metadata });
        Contains("""{"OrderId":9007199254740993}""", (await next).Payload.GetRawText());
    }

    public static async Task DrivesTheSandboxAndReadsPayments()
    {
        var (client, _) = await TenantAsync();
        var sandbox = client.Sandbox;
        var created = await sandbox.CreateChargeAsync(
            new() { Amount = 900, ExternalId = "pedido 1", Customer = new() { Name = "Ação 🎉" } });
        Contains("000201", created.Pix?.QrCode);
        Equal("expired", (await sandbox.ExpireChargeAsync(created.Id)).Status);
        await sandbox.PayChargeAsync(created.Id);
        await sandbox.RefundChargeAsync(created.Id);
        var charge = await client.Charges.GetAsync(created.Id);
        Equal(("refunded", "pedido 1", "Ação 🎉"), (charge.Status, charge.ExternalId, charge.Customer?.Name));
        Equal((900L, 900L), (charge.AmountPaid, charge.Refunds.Single().Amount));
        var pending = await sandbox.CreateChargeAsync(new() { Amount = 1 });
        Equal("failed", (await sandbox.FailChargeAsync(pending.Id)).Status);
        Equal("paid", (await client.Payouts.GetAsync((await sandbox.CreatePayoutAsync()).Id)).Status);

        True((await sandbox.ScenariosAsync()).Data.Any(scenario => scenario.Name == "med-won"));
        await sandbox.RunScenarioAsync("med-won");
        var dispute = await sandbox.DisputeChargeAsync((await PaidChargeAsync(client)).Id, "golpe");
        Equal("golpe", (await client.MedCases.GetAsync(dispute.Id)).Reason);
        Equal(dispute.Id, (await client.MedCases.ListAsync(new() { ChargeId = dispute.ChargeId })).Data.Single().Id);
        Equal(2, await client.MedCases.IterateAsync(new() { Limit = 1 }).CountAsync());
        Equal(MoneyOutcome.Lost, (await sandbox.CloseDisputeAsync(dispute.Id, MoneyOutcome.Lost)).MoneyOutcome);
    }

    public static async Task ErrorsCarryWhatTheServerSaid()
    {
        var (client, _) = await TenantAsync();
        var invalid = await Rejects<ArautoApiException>(() => client.Sandbox.CreateChargeAsync(new() { Amount = -1 }));
        Equal(400, invalid.Status);
        Contains("cents", invalid.FieldErrors["amount"][0]);
        True(invalid.RequestId is { Length: > 0 });

        await using var receiver = await StartAsync(Answer(200));
        var retired = await Rejects<ArautoApiException>(() =>
            client.Webhooks.Endpoints.CreateAsync(new() { Url = receiver.Url, Events = ["payment.completed"] }));
        Equal(
            ("LEGACY_WEBHOOK_EVENT", "payment.completed", "charge.paid"),
            (retired.Code, retired.Event, retired.Replacement));
        Equal(404, (await Rejects<ArautoApiException>(() => client.Charges.GetAsync("a/b c"))).Status);
        var stranger = new ArautoClient("ak_test_wrong", Url);
        Equal(401, (await Rejects<ArautoApiException>(() => stranger.AccountAsync())).Status);
    }

    private static string Setting(string name) =>
        Environment.GetEnvironmentVariable(name) ?? throw new InvalidOperationException($"Set {name}.");

    private static async Task<(ArautoClient Test, ArautoClient Live)> TenantAsync(string brand = "moonip")
    {
        using var admin = new HttpClient();
        admin.DefaultRequestHeaders.Authorization = new("Bearer", Setting("ARAUTO_ADMIN_KEY"));
        using var response = await admin.PostAsJsonAsync($"{Url}/admin/v1/tenants", new { name = "Loja", brand });
        var keys = (await response.EnsureSuccessStatusCode().Content.ReadFromJsonAsync<JsonElement>())
            .GetProperty("keys");
        return (new($"{keys.GetProperty("test")}", Url), new($"{keys.GetProperty("live")}", Url));
    }

    private static async Task<Charge> PaidChargeAsync(ArautoClient client) =>
        await client.Sandbox.PayChargeAsync((await client.Sandbox.CreateChargeAsync(new() { Amount = 1050 })).Id);

    private static Task UntilAsync(ArautoClient client, Func<DeliveryStats, bool> reached) =>
        UntilAsync(async () => reached(await client.Webhooks.StatsAsync()));

    // The API gives no signal that an outcome has been recorded.
    private static async Task UntilAsync(Func<Task<bool>> reached)
    {
        using var timer = new PeriodicTimer(TimeSpan.FromMilliseconds(25));
        while (!await reached())
        {
            await timer.WaitForNextTickAsync();
        }
    }
}
