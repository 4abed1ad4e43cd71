using System.Globalization;
using static Arauto.Tests.LoopbackServer;

namespace Arauto.Tests;

internal static class TransportTests
{
    private const string Stats =
        """{"PENDING":1,"PROCESSING":0,"DELIVERED":2,"FAILED":0,"CANCELLED":0,"total":3,"new":1}""";
    private const string Busy = """{"code":"BUSY","message":"Try later.","requestId":"req_1"}""";

    public static async Task RetriesAGetHonouringRetryAfter()
    {
        var clock = new TestClock();
        var date = clock.GetUtcNow().AddSeconds(9).ToString("R", CultureInfo.InvariantCulture);
        await using var api = await StartAsync(
            Answer(429, Busy, ("Retry-After", "7")), Answer(503, Busy, ("Retry-After", date)),
            Answer(502, "<html>", ("Retry-After", "soon")), Answer(200, Stats));

        Equal(3, (await Client(api, clock, maxRetries: 3).Webhooks.StatsAsync()).Total);
        True(clock.WaitedSeconds is [7, 9, >= 2 and <= 2.5], string.Join(", ", clock.WaitedSeconds));
    }

    public static async Task ListsEveryPageOfEndpoints()
    {
        static string Page(string id, string more) => $$"""
            {"data":[{"id":"{{id}}","url":"","events":[],"status":"ACTIVE","mode":"all","settling":false,
            "createdAt":"2026-01-01T00:00:00Z","updatedAt":"2026-01-01T00:00:00Z"}],
            {{more}}"access":{"canManage":true},"httpsOnly":true}
            """;
        await using var api = await StartAsync(
            Answer(200, Page("a", "\"nextCursor\":\"next\",")), Answer(200, Page("b", "")));
        Sequence(["a", "b"], (await Client(api).Webhooks.Endpoints.ListAsync()).Data.Select(endpoint => endpoint.Id));
        await api.NextAsync();
        Equal("/v1/webhooks/endpoints?cursor=next", (await api.NextAsync()).Target);
    }

    public static async Task GivesUpAfterMaxRetries()
    {
        await using var api = await StartAsync(Answer(500, Busy));
        var error = await Rejects<ArautoApiException>(() => Client(api).AccountAsync());
        Equal(
            (500, "BUSY", "req_1", "Try later.", 3),
            (error.Status, error.Code, error.RequestId, error.Message, api.Count));
    }

    public static async Task HandsALongRetryAfterToTheCaller()
    {
        await using var api = await StartAsync(Answer(429, Busy, ("Retry-After", "3600")));
        var error = await Rejects<ArautoApiException>(() => Client(api).AccountAsync());
        Equal((TimeSpan.FromHours(1), 1), (error.RetryAfter, api.Count));
    }

    public static async Task NeverRetriesAWriteOrAClientError()
    {
        await using var api = await StartAsync(Drop, Answer(503, Busy), Answer(429, Busy), Answer(404, Busy));
        var endpoints = Client(api).Webhooks.Endpoints;
        await Rejects<ArautoConnectionException>(() => endpoints.RotateSecretAsync("a"));
        await Rejects<ArautoApiException>(() => endpoints.DeleteAsync("a"));
        await Rejects<ArautoApiException>(() => endpoints.UpdateAsync("a", new() { Description = "" }));
        await Rejects<ArautoApiException>(() => endpoints.GetAsync("a"));
        Equal(4, api.Count);
    }

    public static async Task RetriesAGetWhoseAnswerBreaksOff()
    {
        var clock = new TestClock();
        await using var api = await StartAsync(Answer(200, "{", ("Content-Length", "50")), Answer(200, Stats));
        Equal(2, (await Client(api, clock).Webhooks.StatsAsync()).Delivered);
        Equal(1, clock.WaitedSeconds.Count);
    }

    public static async Task ATimeoutIsAConnectionErrorAndCancellingIsNot()
    {
        await using var slow = await StartAsync(Hang);
        var hasty = Client(slow, maxRetries: 0, timeoutSeconds: 0.05);
        Contains("timed out", (await Rejects<ArautoConnectionException>(() => hasty.AccountAsync())).Message);

        await using var api = await StartAsync(Hang);
        using var cancellation = new CancellationTokenSource();
        var call = Client(api).AccountAsync(cancellation.Token);
        await api.NextAsync();
        await cancellation.CancelAsync();
        await Rejects<OperationCanceledException>(() => call);
    }

    public static async Task NamesRedirectsAndForeignAnswers()
    {
        await using var api = await StartAsync(
            Answer(307, "", ("Location", "/elsewhere")), Answer(200, "<html>", ("X-Request-Id", "req_2")));
        Contains("/elsewhere", (await Rejects<ArautoApiException>(() => Client(api).AccountAsync())).Message);
        Equal(1, api.Count);
        var error = await Rejects<ArautoApiException>(() => Client(api).AccountAsync());
        Equal((200, "UNEXPECTED_RESPONSE", "req_2"), (error.Status, error.Code, error.RequestId));
    }

    public static async Task EscapesIdsAndQueries()
    {
        await using var api = await StartAsync(Answer(404, Busy));
        var client = new ArautoClient(" ak_test_1\n", $" {api.Url}/gateway/v1/ ");

        await Rejects<ArautoApiException>(() => client.Charges.GetAsync("../a b?ç#%2F"));
        var request = await api.NextAsync();
        Equal("/gateway/v1/charges/..%2Fa%20b%3F%C3%A7%23%252F", request.Target);
        Equal("Bearer ak_test_1", request.Headers.Authorization.ToString());

        var since = new DateTimeOffset(2026, 7, 23, 11, 0, 0, TimeSpan.FromHours(1));
        await Rejects<ArautoApiException>(
            () => client.Webhooks.EventsAsync(new() { Search = "a&b", Since = since, Limit = 5 }));
        Equal(
            "/gateway/v1/webhooks/events?limit=5&q=a%26b&since=2026-07-23T11%3A00%3A00%2B01%3A00",
            (await api.NextAsync()).Target);

        await Rejects<ArautoConfigurationException>(() => client.Webhooks.Endpoints.DeleteAsync(".."));
        await Rejects<ArautoConfigurationException>(() => client.Webhooks.Endpoints.GetAsync(""));
    }

    public static async Task TheFeedFixesNowBeforeItWaitsAndNeverPassesUnfinishedEvents()
    {
        const string item =
            """{"id":"evt_1","type":"a.b","test":true,"createdAt":"2026-07-23T14:31:00.000Z","payload":{}}""";
        await using var api = await StartAsync(
            Answer(200, """{"data":[],"nextCursor":"c1"}"""), Answer(503, Busy),
            Answer(200, $$"""{"data":[{{item}},{{item}}],"nextCursor":"c2"}"""));
        var feed = Client(api).Webhooks.IterateFeed("now", follow: true);

        Equal("evt_1", (await feed.FirstAsync()).Id);
        Equal("c1", feed.Cursor);
        foreach (var query in new[] { "after=now", "after=c1&wait=25", "after=c1&wait=25" })
        {
            Equal($"/v1/webhooks/feed?{query}", (await api.NextAsync()).Target);
        }
    }

    public static void RefusesBadOptionsWithoutShowingTheKey()
    {
        string[] baseUrls = [null!, "", "localhost:8470", "/v1", "http://u:p@127.0.0.1", "http://127.0.0.1?a"];
        foreach (var baseUrl in baseUrls)
        {
            Contains("BaseUrl", Throws<ArautoConfigurationException>(() => new ArautoClient("k", baseUrl)).Message);
        }
        foreach (var key in new[] { null!, " ", "Bearer hunter2", "hunter2\r\nX:1" })
        {
            var message = Throws<ArautoConfigurationException>(() => new ArautoClient(key, "http://127.0.0.1")).Message;
            True(message.Contains("ApiKey") && !message.Contains("hunter2"));
        }
    }

    private static ArautoClient Client(
        LoopbackServer api, TestClock? clock = null, int maxRetries = 2, double timeoutSeconds = 30) =>
        new(new ArautoClientOptions
        {
            ApiKey = "ak_test_1",
            BaseUrl = api.Url,
            Clock = clock ?? new TestClock(),
            MaxRetries = maxRetries,
            Timeout = TimeSpan.FromSeconds(timeoutSeconds),
        });
}
