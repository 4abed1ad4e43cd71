<?php

declare(strict_types=1);

namespace Arauto;

use Arauto\Service\Webhooks;

/**
 * The account's events, oldest first. Iterating again carries on from cursor().
 *
 * @phpstan-import-type FeedEvent from Types
 * @implements \IteratorAggregate<int, FeedEvent>
 */
final class Feed implements \IteratorAggregate
{
    private const LONGEST_POLL_SECONDS = 30;

    private ?string $cursor;

    /**
     * @internal Call $client->webhooks->iterateFeed().
     * @param array{after?: ?string, limit?: int, wait?: int, payload?: 'json'|'text'} $query
     */
    public function __construct(
        private readonly Webhooks $webhooks,
        private readonly array $query,
        private readonly bool $follow,
    ) {
        $after = $query['after'] ?? null;
        // Pinned at once: a saved or retried "now" would mean a later moment, and skip what came between.
        $this->cursor = strtolower(trim($after ?? '')) === 'now'
            ? $webhooks->feed(['after' => 'now'])['nextCursor']
            : $after;
    }

    /**
     * Where to resume, as `after`. It passes a page only once the loop has finished that page's last event,
     * so resuming may repeat events but never skips one.
     */
    public function cursor(): ?string
    {
        return $this->cursor;
    }

    /** @return \Generator<int, FeedEvent> */
    public function getIterator(): \Generator
    {
        $wait = $this->query['wait'] ?? null;
        if ($this->follow) {
            $wait = max(1, $wait ?? self::LONGEST_POLL_SECONDS);
        }
        do {
            $page = $this->webhooks->feed(['after' => $this->cursor, 'wait' => $wait] + $this->query);
            foreach ($page['data'] as $event) {
                yield $event;
            }
            $this->cursor = $page['nextCursor'];
        } while ($this->follow || $page['data'] !== []);
    }
}
