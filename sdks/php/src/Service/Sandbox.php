<?php

declare(strict_types=1);

namespace Arauto\Service;

use Arauto\Internal\Transport;
use Arauto\Types;

/**
 * Makes test payments, which send real test events. Needs a test key. Amounts are whole cents.
 *
 * @phpstan-import-type Charge from Types
 * @phpstan-import-type MedCase from Types
 * @phpstan-import-type Payout from Types
 * @phpstan-import-type SandboxCharge from Types
 * @phpstan-import-type SandboxEventRun from Types
 * @phpstan-import-type SandboxPayout from Types
 * @phpstan-import-type SandboxTimelineEntry from Types
 * @phpstan-import-type ScenarioRun from Types
 */
final class Sandbox
{
    /** @internal */
    public function __construct(private readonly Transport $transport)
    {
    }

    /**
     * @param SandboxCharge $charge
     * @return Charge
     */
    public function createCharge(array $charge): array
    {
        // An empty PHP array would go out as a JSON list.
        foreach (['customer', 'metadata'] as $field) {
            if (($charge[$field] ?? null) === []) {
                $charge[$field] = new \stdClass();
            }
        }

        return $this->transport->write('POST', '/sandbox/charges', $charge);
    }

    /** @return Charge */
    public function payCharge(string $id): array
    {
        return $this->act($id, 'pay');
    }

    /** @return Charge */
    public function expireCharge(string $id): array
    {
        return $this->act($id, 'expire');
    }

    /** @return Charge */
    public function failCharge(string $id): array
    {
        return $this->act($id, 'fail');
    }

    /**
     * @param array{amount?: int, reason?: string} $refund By default, all that is left.
     * @return Charge
     */
    public function refundCharge(string $id, array $refund = []): array
    {
        return $this->act($id, 'refund', $refund);
    }

    /**
     * @param array{reason?: string, outcome?: string} $dispute An outcome also closes the case.
     * @return MedCase
     */
    public function disputeCharge(string $id, array $dispute = []): array
    {
        return $this->act($id, 'dispute', $dispute);
    }

    /**
     * Closes a MED case that disputeCharge() left open.
     *
     * @param array{outcome: string} $closing
     * @return MedCase
     */
    public function closeDispute(string $id, array $closing): array
    {
        return $this->transport->write('POST', '/sandbox/disputes/' . Transport::segment($id) . '/close', $closing);
    }

    /**
     * Simulates a payout to its end.
     *
     * @param SandboxPayout $payout
     * @return Payout
     */
    public function createPayout(array $payout = []): array
    {
        return $this->transport->write('POST', '/sandbox/payouts', $payout);
    }

    /** @return array{data: list<array{name: string, description: string}>} */
    public function scenarios(): array
    {
        return $this->transport->get('/sandbox/scenarios');
    }

    /**
     * @param array{amount?: int} $options
     * @return ScenarioRun
     */
    public function runScenario(string $name, array $options = []): array
    {
        return $this->transport->write('POST', '/sandbox/scenarios/' . Transport::segment($name), $options);
    }

    /**
     * Makes whatever payment it takes to send one event of the catalog.
     *
     * @param array{type: string, amount?: int} $event
     * @return SandboxEventRun
     */
    public function triggerEvent(array $event): array
    {
        return $this->transport->write('POST', '/sandbox/events', $event);
    }

    /**
     * A test payment's events and their deliveries, and why an event had none.
     *
     * @return array{data: list<SandboxTimelineEntry>}
     */
    public function timeline(string $id): array
    {
        return $this->transport->get('/sandbox/payments/' . Transport::segment($id) . '/timeline');
    }

    /**
     * @param array<string, mixed> $fields
     * @return array<mixed>
     */
    private function act(string $id, string $action, array $fields = []): array
    {
        return $this->transport->write('POST', '/sandbox/charges/' . Transport::segment($id) . "/$action", $fields);
    }
}
