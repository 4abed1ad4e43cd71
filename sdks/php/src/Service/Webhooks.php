<?php

declare(strict_types=1);

namespace Arauto\Service;

use Arauto\Feed;
use Arauto\Internal\Pages;
use Arauto\Internal\Transport;
use Arauto\Types;
use Arauto\Webhook;
use Arauto\WebhookEvent;

/**
 * Everything under /v1/webhooks, and verification.
 *
 * @phpstan-import-type AuditEntry from Types
 * @phpstan-import-type AuditPage from Types
 * @phpstan-import-type AuditQuery from Types
 * @phpstan-import-type CatalogEntry from Types
 * @phpstan-import-type Delivery from Types
 * @phpstan-import-type EventPage from Types
 * @phpstan-import-type EventQuery from Types
 * @phpstan-import-type FeedPage from Types
 * @phpstan-import-type FeedQuery from Types
 * @phpstan-import-type Overview from Types
 * @phpstan-import-type RotatedSecret from Types
 * @phpstan-import-type Stats from Types
 */
final class Webhooks
{
    public readonly Endpoints $endpoints;
    public readonly Deliveries $deliveries;
    public readonly Replays $replays;

    /** @internal */
    public function __construct(private readonly Transport $transport, private readonly ?string $signatureHeader)
    {
        $this->endpoints = new Endpoints($transport);
        $this->deliveries = new Deliveries($transport);
        $this->replays = new Replays($transport);
    }

    /**
     * @see Webhook::verify()
     * @param string|\Stringable $body
     * @param iterable<mixed>|string|null $headers
     * @param string|list<string>|false|null $secret
     */
    public function verify(
        mixed $body,
        #[\SensitiveParameter] iterable|string|null $headers,
        #[\SensitiveParameter] string|array|false|null $secret,
        int $toleranceSeconds = Webhook::DEFAULT_TOLERANCE_SECONDS,
        ?int $now = null,
        ?string $signatureHeader = null,
    ): bool {
        $signatureHeader ??= $this->signatureHeader;

        return Webhook::verify($body, $headers, $secret, $toleranceSeconds, $now, $signatureHeader);
    }

    /**
     * @see Webhook::parse()
     * @param string|\Stringable $body
     * @param iterable<mixed>|string|null $headers
     * @param string|list<string>|false|null $secret
     */
    public function parse(
        mixed $body,
        #[\SensitiveParameter] iterable|string|null $headers,
        #[\SensitiveParameter] string|array|false|null $secret,
        int $toleranceSeconds = Webhook::DEFAULT_TOLERANCE_SECONDS,
        ?int $now = null,
        ?string $signatureHeader = null,
    ): WebhookEvent {
        $signatureHeader ??= $this->signatureHeader;

        return Webhook::parse($body, $headers, $secret, $toleranceSeconds, $now, $signatureHeader);
    }

    /**
     * One page for reconciliation: a row for each delivery, newest first.
     *
     * @param EventQuery $query
     * @return EventPage
     */
    public function events(array $query = []): array
    {
        return $this->transport->get('/webhooks/events', $query);
    }

    /**
     * @param EventQuery $query
     * @return \Generator<int, Delivery>
     */
    public function iterateEvents(array $query = []): \Generator
    {
        return Pages::rows($this->transport, '/webhooks/events', $query);
    }

    /**
     * One page of every event, subscribed or not, oldest first.
     *
     * @param FeedQuery $query
     * @return FeedPage
     */
    public function feed(array $query = []): array
    {
        return $this->transport->get('/webhooks/feed', $query, max(0, (int) ($query['wait'] ?? 0)));
    }

    /**
     * @param FeedQuery $query
     * @param bool $follow Wait for new events, by long polling, instead of stopping at the end.
     */
    public function iterateFeed(array $query = [], bool $follow = false): Feed
    {
        return new Feed($this, $query, $follow);
    }

    /**
     * @param array{mode?: 'all'|'live'|'test'} $query
     * @return Stats
     */
    public function stats(array $query = []): array
    {
        return $this->transport->get('/webhooks/stats', $query);
    }

    /**
     * Attempts by hour and by endpoint.
     *
     * @param array{hours?: int, mode?: 'all'|'live'|'test'} $query
     * @return Overview
     */
    public function overview(array $query = []): array
    {
        return $this->transport->get('/webhooks/overview', $query);
    }

    /** @return list<CatalogEntry> */
    public function eventCatalog(): array
    {
        return $this->transport->get('/webhooks/event-catalog');
    }

    /**
     * Rotates the account's own `webhookSecret`, not an endpoint's. Needs a live key.
     *
     * @param array{graceSeconds?: int} $options
     * @return RotatedSecret
     */
    public function rotateSecret(array $options = []): array
    {
        return $this->transport->write('POST', '/webhooks/rotate-secret', $options);
    }

    /**
     * One page of who changed what in this account, newest first.
     *
     * @param AuditQuery $query
     * @return AuditPage
     */
    public function audit(array $query = []): array
    {
        return $this->transport->get('/webhooks/audit', $query);
    }

    /**
     * @param AuditQuery $query
     * @return \Generator<int, AuditEntry>
     */
    public function iterateAudit(array $query = []): \Generator
    {
        return Pages::rows($this->transport, '/webhooks/audit', $query);
    }
}
