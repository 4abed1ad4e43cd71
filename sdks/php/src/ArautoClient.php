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
        ?string $webhookSignatureHeader = null,
    ) {
        $this->transport = new Transport((string) $apiKey, (string) $baseUrl, $timeoutSeconds, $maxRetries);
        $this->webhooks = new Webhooks($this->transport, $webhookSignatureHeader);
        $this->charges = new Charges($this->transport);
        $this->payouts = new Payouts($this->transport);
        $this->medCases = new MedCases($this->transport);
        $this->sandbox = new Sandbox($this->transport);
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
}
