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
 * @phpstan-import-type EndpointPreview from Types
 * @phpstan-import-type EndpointUpdate from Types
 * @phpstan-import-type Recovery from Types
 * @phpstan-import-type ReplayDryRun from Types
 * @phpstan-import-type ReplayJob from Types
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
        return $this->transport->write('POST', '/webhooks/endpoints', self::inJsonShape($settings));
    }

    /**
     * All of them, even if the server needs several pages.
     *
     * @return EndpointList
     */
    public function list(): array
    {
        $whole = $page = $this->transport->get('/webhooks/endpoints');
        while (isset($page['nextCursor'])) {
            $page = $this->transport->get('/webhooks/endpoints', ['cursor' => $page['nextCursor']]);
            array_push($whole['data'], ...$page['data']);
        }
        unset($whole['nextCursor']);

        return $whole;
    }

    /** @return Endpoint */
    public function get(string $id): array
    {
        return $this->transport->get(self::path($id));
    }

    /**
     * @param EndpointUpdate $changes Null clears an option.
     * @return Endpoint
     */
    public function update(string $id, array $changes): array
    {
        return $this->transport->write('PATCH', self::path($id), self::inJsonShape($changes));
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

    /**
     * What create() would do to queued deliveries. It changes nothing.
     *
     * @param EndpointCreate $settings
     * @return EndpointPreview
     */
    public function previewCreate(array $settings): array
    {
        return $this->transport->write('POST', '/webhooks/endpoints/preview', self::inJsonShape($settings));
    }

    /**
     * @param EndpointUpdate $changes
     * @return EndpointPreview
     */
    public function previewUpdate(string $id, array $changes): array
    {
        return $this->transport->write('POST', self::path($id) . '/preview', self::inJsonShape($changes));
    }

    /** @return EndpointPreview */
    public function previewDelete(string $id): array
    {
        return $this->transport->write('POST', self::path($id) . '/preview', ['delete' => true]);
    }

    /**
     * Starts a job that sends it the events it never had a delivery for. Follow it with `webhooks->replays`.
     *
     * @param Recovery $options
     * @return ReplayJob|ReplayDryRun
     */
    public function recover(string $id, array $options): array
    {
        return $this->transport->write('POST', self::path($id) . '/recover', $options);
    }

    private static function path(string $id): string
    {
        return '/webhooks/endpoints/' . Transport::segment($id);
    }

    /**
     * PHP has one array for JSON's lists and objects. The gaps that array_filter() leaves in a list's keys would
     * make it an object, and an empty map would go out as a list.
     *
     * @param array<string, mixed> $settings
     * @return array<string, mixed>
     */
    private static function inJsonShape(array $settings): array
    {
        if (is_array($settings['events'] ?? null)) {
            $settings['events'] = array_values($settings['events']);
        }
        foreach (['filter', 'headers', 'tls'] as $option) {
            if (($settings[$option] ?? null) === []) {
                $settings[$option] = null;
            }
        }
        if (is_array($settings['filter'] ?? null)) {
            $asList = static fn (mixed $values): mixed => is_array($values) ? array_values($values) : $values;
            $settings['filter'] = array_map($asList, $settings['filter']);
        }

        return $settings;
    }
}
