using System.Collections.Specialized;
using System.Runtime.CompilerServices;

namespace Arauto;

public sealed class WebhooksResource
{
    private const int Tolerance = Webhook.DefaultToleranceSeconds;

    private readonly Transport transport;
    private readonly string? usualHeader;
    private readonly TimeProvider clock;

    internal WebhooksResource(Transport transport, ArautoClientOptions options)
    {
        this.transport = transport;
        usualHeader = options.WebhookSignatureHeader;
        clock = options.Clock;
        Endpoints = new EndpointsResource(transport);
        Deliveries = new DeliveriesResource(transport);
        Replays = new ReplaysResource(transport);
    }

    public EndpointsResource Endpoints { get; }

    public DeliveriesResource Deliveries { get; }

    public ReplaysResource Replays { get; }

    /// <summary><c>Webhook.Verify</c>, with this client's signature header and clock.</summary>
    public bool Verify<TValue>(
        RawBody body, IEnumerable<KeyValuePair<string, TValue>> headers, WebhookSecrets secret,
        int toleranceSeconds = Tolerance, string? signatureHeader = null) =>
        Webhook.Verify(body, headers, secret, toleranceSeconds, signatureHeader ?? usualHeader, clock);

    public bool Verify(
        RawBody body, NameValueCollection headers, WebhookSecrets secret,
        int toleranceSeconds = Tolerance, string? signatureHeader = null) =>
        Webhook.Verify(body, headers, secret, toleranceSeconds, signatureHeader ?? usualHeader, clock);

    public bool Verify(RawBody body, string? signature, WebhookSecrets secret, int toleranceSeconds = Tolerance) =>
        Webhook.Verify(body, signature, secret, toleranceSeconds, clock);

    /// <summary><c>Webhook.Parse</c>, with this client's signature header and clock.</summary>
    public WebhookEvent Parse<TValue>(
        RawBody body, IEnumerable<KeyValuePair<string, TValue>> headers, WebhookSecrets secret,
        int toleranceSeconds = Tolerance, string? signatureHeader = null) =>
        Webhook.Parse(body, headers, secret, toleranceSeconds, signatureHeader ?? usualHeader, clock);

    public WebhookEvent Parse(
        RawBody body, NameValueCollection headers, WebhookSecrets secret,
        int toleranceSeconds = Tolerance, string? signatureHeader = null) =>
        Webhook.Parse(body, headers, secret, toleranceSeconds, signatureHeader ?? usualHeader, clock);

    public WebhookEvent Parse(
        RawBody body, string? signature, WebhookSecrets secret, int toleranceSeconds = Tolerance) =>
        Webhook.Parse(body, signature, secret, toleranceSeconds, clock);

    /// <summary>A page for reconciliation: one row a delivery, newest first.</summary>
    public Task<EventPage> EventsAsync(
        ListWebhookEventsQuery? query = null, CancellationToken cancellationToken = default) =>
        transport.GetAsync<EventPage>("webhooks/events", query, cancellationToken);

    /// <summary>Every row of <see cref="EventsAsync"/>, page after page.</summary>
    /// <exception cref="ArautoConfigurationException">The server found a filter invalid.</exception>
    public IAsyncEnumerable<Delivery> IterateEventsAsync(
        ListWebhookEventsQuery? query = null, CancellationToken cancellationToken = default) =>
        Deliveries.IterateAsync(query, cancellationToken);

    /// <summary>A page of every event of the tenant, subscribed or not, oldest first.</summary>
    public Task<FeedPage> FeedAsync(FeedQuery? query = null, CancellationToken cancellationToken = default) =>
        transport.GetAsync<FeedPage>(
            "webhooks/feed", query, cancellationToken, Math.Clamp(query?.Wait ?? 0, 0, FeedReader.LongestWaitSeconds));

    /// <summary>Reads the feed with <c>await foreach</c>, and tells where to resume.</summary>
    /// <param name="after">A saved <see cref="FeedReader.Cursor"/>, or <c>now</c>. By default, the start.</param>
    /// <param name="follow">At the end, wait for new events until cancelled.</param>
    /// <param name="limit">Events in each request.</param>
    /// <param name="payload">As <see cref="FeedQuery.Payload"/>.</param>
    public FeedReader IterateFeed(
        string? after = null, bool follow = false, int? limit = null, string? payload = null) =>
        new(this, new FeedQuery { After = after, Limit = limit, Payload = payload }, follow);

    public Task<DeliveryStats> StatsAsync(CancellationToken cancellationToken = default) =>
        transport.GetAsync<DeliveryStats>("webhooks/stats", null, cancellationToken);

    /// <param name="mode">Whose deliveries to count: one of <see cref="EndpointMode"/>.</param>
    [OverloadResolutionPriority(-1)]
    public Task<DeliveryStats> StatsAsync(string? mode, CancellationToken cancellationToken = default) =>
        transport.GetAsync<DeliveryStats>("webhooks/stats", new { mode }, cancellationToken);

    /// <summary>Attempts by hour and by endpoint, over 24 hours by default.</summary>
    public Task<Overview> OverviewAsync(int? hours = null, CancellationToken cancellationToken = default) =>
        transport.GetAsync<Overview>("webhooks/overview", new { hours }, cancellationToken);

    /// <param name="mode">Whose attempts to count: one of <see cref="EndpointMode"/>.</param>
    [OverloadResolutionPriority(-1)]
    public Task<Overview> OverviewAsync(
        int? hours = null, string? mode = null, CancellationToken cancellationToken = default) =>
        transport.GetAsync<Overview>("webhooks/overview", new { hours, mode }, cancellationToken);

    public Task<IReadOnlyList<CatalogEntry>> EventCatalogAsync(CancellationToken cancellationToken = default) =>
        transport.GetAsync<IReadOnlyList<CatalogEntry>>("webhooks/event-catalog", null, cancellationToken);

    /// <summary>Replaces the tenant's own secret, which signs for a <c>webhook_url</c> when no endpoint does.</summary>
    /// <param name="graceSeconds">Both secrets sign for this long.</param>
    public Task<RotatedSecret> RotateSecretAsync(
        int? graceSeconds = null, CancellationToken cancellationToken = default) =>
        transport.PostAsync<RotatedSecret>("webhooks/rotate-secret", new { graceSeconds }, cancellationToken);

    /// <summary>A page of who changed what in this account, newest first.</summary>
    public Task<AuditPage> AuditAsync(AuditQuery? query = null, CancellationToken cancellationToken = default) =>
        transport.GetAsync<AuditPage>("webhooks/audit", query, cancellationToken);

    /// <summary>Every entry of <see cref="AuditAsync"/>, page after page.</summary>
    public async IAsyncEnumerable<AuditEntry> IterateAuditAsync(
        AuditQuery? query = null, [EnumeratorCancellation] CancellationToken cancellationToken = default)
    {
        query ??= new AuditQuery();
        do
        {
            var page = await AuditAsync(query, cancellationToken).ConfigureAwait(false);
            foreach (var entry in page.Data)
            {
                yield return entry;
            }
            query = query with { Cursor = page.NextCursor };
        }
        while (query.Cursor is not null);
    }
}
