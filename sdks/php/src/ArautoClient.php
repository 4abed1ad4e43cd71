<?php

declare(strict_types=1);

namespace Arauto;

use Arauto\Exception\ConfigurationException;
use Arauto\Internal\Transport;
use Arauto\Service\Charges;
use Arauto\Service\MedCases;
use Arauto\Service\Payouts;
use Arauto\Service\Sandbox;
use Arauto\Service\Webhooks;

/**
 * The merchant's API. Parameters and results are arrays with the API's own field names: see Types.
 *
 * @phpstan-import-type Account from Types
 */
final class ArautoClient
{
    public readonly Webhooks $webhooks;
    public readonly Charges $charges;
    public readonly Payouts $payouts;
    public readonly MedCases $medCases;
    public readonly Sandbox $sandbox;

    private readonly Transport $transport;

    /**
     * @param string|false|null $apiKey An unset getenv() gets a clear error, here and in $baseUrl.
     * @param string|false|null $baseUrl The gateway's address, without `/v1`.
     * @param float $timeoutSeconds For each attempt.
     * @param int $maxRetries Of a GET, after a 429, a 5xx or a connection error. Writes are never retried.
     * @param string|null $webhookSignatureHeader The default `signatureHeader` of verify() and parse().
     * @throws ConfigurationException
     */
    public function __construct(
        #[\SensitiveParameter] string|false|null $apiKey,
        string|false|null $baseUrl,
        float $timeoutSeconds = 30,
        int $maxRetries = 2,
        private readonly ?string $webhookSignatureHeader = null,
    ) {
        $this->sendThrough(new Transport((string) $apiKey, (string) $baseUrl, $timeoutSeconds, $maxRetries));
    }

    /** A client for one POST. For 24 hours, a repeat with the same key changes nothing and gets the first answer. */
    public function withIdempotencyKey(string $key): self
    {
        // A clone's readonly properties could not be set again.
        $client = (new \ReflectionClass(self::class))->newInstanceWithoutConstructor();
        $client->webhookSignatureHeader = $this->webhookSignatureHeader;
        $client->sendThrough($this->transport->withIdempotencyKey($key));

        return $client;
    }

    /**
     * Whose key this is, its brand, and what it may do.
     *
     * @return Account
     */
    public function account(): array
    {
        return $this->transport->get('/account');
    }

    private function sendThrough(Transport $transport): void
    {
        $this->transport = $transport;
        $this->webhooks = new Webhooks($transport, $this->webhookSignatureHeader);
        $this->charges = new Charges($transport);
        $this->payouts = new Payouts($transport);
        $this->medCases = new MedCases($transport);
        $this->sandbox = new Sandbox($transport);
    }
}
