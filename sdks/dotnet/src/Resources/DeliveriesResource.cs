using System.Runtime.CompilerServices;

namespace Arauto;

public sealed class DeliveriesResource
{
    private const string Root = "webhooks/deliveries";

    private readonly Transport transport;

    internal DeliveriesResource(Transport transport) => this.transport = transport;

    public Task<DeliveryPage> ListAsync(
        ListDeliveriesQuery? query = null, CancellationToken cancellationToken = default) =>
        transport.GetAsync<DeliveryPage>(Root, query, cancellationToken);

    /// <summary>Every matching delivery, newest first.</summary>
    /// <exception cref="ArautoConfigurationException">The server found a filter invalid.</exception>
    public async IAsyncEnumerable<Delivery> IterateAsync(
        ListWebhookEventsQuery? query = null, [EnumeratorCancellation] CancellationToken cancellationToken = default)
    {
        // /events has the same rows, by cursor. Offsets end at 10,000, and shift whenever a delivery is added.
        query ??= new ListWebhookEventsQuery();
        do
        {
            var page = await transport.GetAsync<EventPage>("webhooks/events", query, cancellationToken)
                .ConfigureAwait(false);
            // A loop has nowhere to show a warning, and would act on rows that its caller meant to leave out.
            if (page.Warnings.Count > 0)
            {
                throw new ArautoConfigurationException($"A filter is invalid: {string.Join(" ", page.Warnings)}");
            }
            foreach (var delivery in page.Data)
            {
                yield return delivery;
            }
            query = query with { Cursor = page.NextCursor };
        }
        while (query.Cursor is not null);
    }

    /// <summary>The delivery with the log of its attempts.</summary>
    public Task<DeliveryDetail> GetAsync(string id, CancellationToken cancellationToken = default) =>
        transport.GetAsync<DeliveryDetail>($"{Root}/{Urls.Segment(id)}", null, cancellationToken);

    /// <summary>The delivery with the logs that did not fit in an earlier answer.</summary>
    /// <param name="logsBefore">That answer's <see cref="DeliveryDetail.NextLogsBefore"/>.</param>
    [OverloadResolutionPriority(-1)]
    public Task<DeliveryDetail> GetAsync(string id, int logsBefore, CancellationToken cancellationToken = default) =>
        transport.GetAsync<DeliveryDetail>($"{Root}/{Urls.Segment(id)}", new { logsBefore }, cancellationToken);

    /// <summary>Queues a FAILED or CANCELLED delivery again.</summary>
    public Task<Delivery> ReplayAsync(string id, CancellationToken cancellationToken = default) =>
        transport.PostAsync<Delivery>($"{Root}/{Urls.Segment(id)}/replay", null, cancellationToken);

    /// <summary>Replays one page, oldest first: by default, of what is FAILED or CANCELLED.</summary>
    public Task<BulkReplayResult> ReplayBulkAsync(
        BulkReplayRequest? request = null, CancellationToken cancellationToken = default) =>
        transport.PostAsync<BulkReplayResult>($"{Root}/replay-bulk", request, cancellationToken);
}
