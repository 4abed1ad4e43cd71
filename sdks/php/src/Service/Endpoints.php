<?php

declare(strict_types=1);

namespace Arauto\Service;

use Arauto\Internal\Transport;
use Arauto\Types;

/**
 * The URLs that receive the account's events.
 *
 * @phpstan-import-type CheckResult from Types
 * @phpstan-import-type CreatedEndpoint from Types
 * @phpstan-import-type Endpoint from Types
 * @phpstan-import-type EndpointCreate from Types
 * @phpstan-import-type EndpointList from Types
 * @phpstan-import-type EndpointUpdate from Types
 * @phpstan-import-type RotatedSecret from Types
 * @phpstan-import-type TestResult from Types
 */
final class Endpoints
{
    /** The server waits up to 10 s for the receiver: once in a test, several times in a check-up. */
    private const TEST_SECONDS = 10;
    private const CHECK_SECONDS = 120;

    /** @internal */
    public function __construct(private readonly Transport $transport)
    {
    }

    /**
     * The result has the endpoint's `secret`, which is never shown again.
     *
     * @param EndpointCreate $settings
     * @return CreatedEndpoint
     */
    public function create(array $settings): array
    {
        return $this->transport->write('POST', '/webhooks/endpoints', self::withEventList($settings));
    }

    /** @return EndpointList */
    public function list(): array
    {
        return $this->transport->get('/webhooks/endpoints');
    }

    /** @return Endpoint */
    public function get(string $id): array
    {
        return $this->transport->get(self::path($id));
    }

    /**
     * @param EndpointUpdate $changes
     * @return Endpoint
     */
    public function update(string $id, array $changes): array
    {
        return $this->transport->write('PATCH', self::path($id), self::withEventList($changes));
    }

    /** @return array{id: string, deleted: bool, settling?: bool} */
    public function delete(string $id): array
    {
        return $this->transport->write('DELETE', self::path($id), null);
    }

    /**
     * @param array{graceSeconds?: int} $options Both secrets sign for that long.
     * @return RotatedSecret
     */
    public function rotateSecret(string $id, array $options = []): array
    {
        return $this->transport->write('POST', self::path($id) . '/rotate-secret', $options);
    }

    /**
     * Sends one sample, marked as a test, and reports the receiver's answer.
     *
     * @param array{type?: string} $options
     * @return TestResult
     */
    public function test(string $id, array $options = []): array
    {
        return $this->transport->write('POST', self::path($id) . '/test', $options, self::TEST_SECONDS);
    }

    /**
     * Tries the receiver against the production checklist.
     *
     * @return CheckResult
     */
    public function check(string $id): array
    {
        return $this->transport->write('POST', self::path($id) . '/check', [], self::CHECK_SECONDS);
    }

    private static function path(string $id): string
    {
        return '/webhooks/endpoints/' . Transport::segment($id);
    }

    /**
     * array_filter() and array_diff() leave gaps in a list's keys, which would make it a JSON object.
     *
     * @param array<string, mixed> $settings
     * @return array<string, mixed>
     */
    private static function withEventList(array $settings): array
    {
        if (is_array($settings['events'] ?? null)) {
            $settings['events'] = array_values($settings['events']);
        }

        return $settings;
    }
}
