namespace Arauto;

/// <summary>The feed as a stream. Enumerating it again goes on from <see cref="Cursor"/>.</summary>
public sealed class FeedReader : IAsyncEnumerable<FeedEvent>
{
    internal const int LongestWaitSeconds = 30;

    // Under the 30 s after which proxies commonly drop a silent request.
    private const int FollowWaitSeconds = 25;

    private readonly WebhooksResource webhooks;
    private readonly bool follow;
    private readonly FeedQuery first;

    internal FeedReader(WebhooksResource webhooks, FeedQuery first, bool follow) =>
        (this.webhooks, Cursor, this.follow, this.first) = (webhooks, first.After, follow, first);

    /// <summary>
    /// Where to resume. It passes a page only once the loop has finished with all its events, so resuming may repeat
    /// some and never skips one.
    /// </summary>
    public string? Cursor { get; private set; }

    public async IAsyncEnumerator<FeedEvent> GetAsyncEnumerator(CancellationToken cancellationToken = default)
    {
        // The first request never waits: it turns `now` into a fixed place, so that a retried poll loses nothing.
        int? wait = null;
        while (true)
        {
            var query = first with { After = Cursor, Wait = wait };
            var page = await webhooks.FeedAsync(query, cancellationToken).ConfigureAwait(false);
            foreach (var item in page.Data)
            {
                yield return item;
            }
            Cursor = page.NextCursor;
            if (follow)
            {
                wait = FollowWaitSeconds;
            }
            else if (page.Data.Count == 0)
            {
                yield break;
            }
        }
    }
}
