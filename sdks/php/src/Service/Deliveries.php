<?php

declare(strict_types=1);

namespace Arauto\Service;

use Arauto\Internal\Pages;
use Arauto\Internal\Transport;
use Arauto\Types;

/**
 * Events on their way to endpoints.
 *
 * @phpstan-import-type BulkReplayResult from Types
 * @phpstan-import-type Delivery from Types
 * @phpstan-import-type DeliveryDetail from Types
 * @phpstan-import-type DeliveryPage from Types
 * @phpstan-import-type DeliveryQuery from Types
 * @phpstan-import-type EventQuery from Types
 */
final class Deliveries
{
    /** @internal */
    public function __construct(private readonly Transport $transport)
    {
    }

    /**
     * One page, newest first. The next starts at `nextOffset`.
     *
     * @param DeliveryQuery $query
     * @return DeliveryPage
     */
    public function list(array $query = []): array
    {
        return $this->transport->get('/webhooks/deliveries', $query);
    }

    /**
     * Every match, newest first.
     *
     * @param EventQuery $query
     * @return \Generator<int, Delivery>
     */
    public function iterate(array $query = []): \Generator
    {
        // /events has the same rows behind a cursor. Offsets stop at 10,000 and shift as deliveries arrive.
        return Pages::rows($this->transport, '/webhooks/events', $query);
    }

    /**
     * @param array{logsBefore?: int} $query An earlier answer's `nextLogsBefore`, for the logs that did not fit.
     * @return DeliveryDetail
     */
    public function get(string $id, array $query = []): array
    {
        return $this->transport->get('/webhooks/deliveries/' . Transport::segment($id), $query);
    }

    /**
     * Queues a FAILED or CANCELLED delivery again.
     *
     * @return Delivery
     */
    public function replay(string $id): array
    {
        return $this->transport->write('POST', '/webhooks/deliveries/' . Transport::segment($id) . '/replay');
    }

    /**
     * Replays one batch, oldest first. Pass `nextCursor` back as `cursor` for the next.
     *
     * @param EventQuery $filters
     * @return BulkReplayResult
     */
    public function replayBulk(array $filters = []): array
    {
        return $this->transport->write('POST', '/webhooks/deliveries/replay-bulk', $filters);
    }
}
