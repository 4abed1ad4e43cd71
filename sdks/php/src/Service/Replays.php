<?php

declare(strict_types=1);

namespace Arauto\Service;

use Arauto\Internal\Transport;
use Arauto\Types;

/**
 * Jobs that replay any number of deliveries.
 *
 * @phpstan-import-type ReplayCreate from Types
 * @phpstan-import-type ReplayDryRun from Types
 * @phpstan-import-type ReplayJob from Types
 */
final class Replays
{
    /** @internal */
    public function __construct(private readonly Transport $transport)
    {
    }

    /**
     * Replays every match, by default the FAILED and CANCELLED ones. `dryRun` only counts them.
     *
     * @param ReplayCreate $filters
     * @return ReplayJob|ReplayDryRun
     */
    public function start(array $filters = []): array
    {
        return $this->transport->write('POST', '/webhooks/replays', $filters);
    }

    /**
     * The recent jobs.
     *
     * @return array{data: list<ReplayJob>}
     */
    public function list(): array
    {
        return $this->transport->get('/webhooks/replays');
    }

    /** @return ReplayJob */
    public function get(string $id): array
    {
        return $this->transport->get('/webhooks/replays/' . Transport::segment($id));
    }

    /**
     * What it has queued stays queued.
     *
     * @return ReplayJob
     */
    public function stop(string $id): array
    {
        return $this->transport->write('DELETE', '/webhooks/replays/' . Transport::segment($id), null);
    }
}
