<?php

declare(strict_types=1);

namespace Arauto\Internal;

use Arauto\Exception\ApiException;
use Arauto\Exception\ConfigurationException;
use Arauto\Exception\ConnectionException;

/**
 * Authenticated JSON calls under /v1.
 *
 * @internal
 */
final class Transport
{
    /** A longer Retry-After goes to the caller, so that a web request does not hang on it. */
    private const LONGEST_WAIT_SECONDS = 60;

    /** Wrapped, so that var_dump() and error reporters do not show it. */
    private readonly \SensitiveParameterValue $apiKey;
    private readonly string $baseUrl;
    private readonly \CurlHandle $curl;
    private ?string $idempotencyKey = null;

    /** @param (\Closure(float): void)|null $sleep Waits so many seconds. */
    public function __construct(
        #[\SensitiveParameter] string $apiKey,
        string $baseUrl,
        private readonly float $timeoutSeconds,
        private readonly int $maxRetries,
        private readonly ?\Closure $sleep = null,
    ) {
        if (preg_match('/^[!-~]+$/D', trim($apiKey)) !== 1) {
            throw new ConfigurationException('apiKey is empty, or has spaces or non-ASCII characters in it.');
        }
        if (preg_match('~^https?://[^\s/?#@\0]+(/[^\s?#\0]*)?$~iD', trim($baseUrl)) !== 1) {
            throw new ConfigurationException(
                "baseUrl must be your gateway's http:// or https:// address, with no password or query.",
            );
        }
        if (!is_finite($timeoutSeconds) || $timeoutSeconds <= 0 || $maxRetries < 0) {
            throw new ConfigurationException('timeoutSeconds must be above 0, and maxRetries 0 or more.');
        }
        $this->apiKey = new \SensitiveParameterValue(trim($apiKey));
        $this->baseUrl = rtrim(trim($baseUrl), '/');
        $this->curl = curl_init();
    }

    public function withIdempotencyKey(string $key): self
    {
        // The server takes an empty key for none, and would run a repeat.
        if (preg_match('/^[!-~]{1,255}$/D', $key) !== 1) {
            throw new ConfigurationException('An idempotency key must be 1 to 255 ASCII characters, without spaces.');
        }
        $keyed = clone $this;
        $keyed->idempotencyKey = $key;

        return $keyed;
    }

    /** Escapes an id for a path. */
    public static function segment(string $id): string
    {
        // These survive escaping, and would name another route.
        if (in_array($id, ['', '.', '..'], true)) {
            throw new ConfigurationException("\"$id\" is not an id.");
        }

        return rawurlencode($id);
    }

    /**
     * @param array<string, mixed> $query
     * @param int $extraSeconds How long the server may rightly hold its answer.
     * @return array<mixed>
     */
    public function get(string $path, array $query = [], int $extraSeconds = 0): array
    {
        $search = http_build_query(self::withIsoTimes($query), '', '&', PHP_QUERY_RFC3986);
        for ($retries = 0;; $retries++) {
            try {
                return $this->exchange('GET', $search === '' ? $path : "$path?$search", null, $extraSeconds)->result();
            } catch (ApiException | ConnectionException $error) {
                $this->pause($this->secondsUntilRetry($error, $retries) ?? throw $error);
            }
        }
    }

    /**
     * Sent once: a write whose answer was lost may have taken effect.
     *
     * @param array<string, mixed>|null $fields
     * @return array<mixed>
     */
    public function write(string $method, string $path, ?array $fields = [], int $extraSeconds = 0): array
    {
        $body = $fields === null ? null : Json::encodeObject(self::withIsoTimes($fields));

        return $this->exchange($method, $path, $body, $extraSeconds)->result();
    }

    private function secondsUntilRetry(ApiException|ConnectionException $error, int $retries): ?float
    {
        $answered = $error instanceof ApiException;
        if ($retries >= $this->maxRetries || ($answered && $error->status !== 429 && $error->status < 500)) {
            return null;
        }
        $backoff = min(0.5 * 2 ** $retries, 8) * random_int(75, 100) / 100;
        $seconds = $answered ? $error->retryAfterSeconds ?? $backoff : $backoff;

        return $seconds <= self::LONGEST_WAIT_SECONDS ? $seconds : null;
    }

    private function pause(float $seconds): void
    {
        $this->sleep === null ? usleep((int) ($seconds * 1_000_000)) : ($this->sleep)($seconds);
    }

    private function exchange(string $method, string $path, ?string $body, int $extraSeconds): Response
    {
        $headers = [];
        curl_reset($this->curl);
        curl_setopt_array($this->curl, [
            CURLOPT_URL => "$this->baseUrl/v1$path",
            CURLOPT_CUSTOMREQUEST => $method,
            CURLOPT_HTTPHEADER => [
                "Authorization: Bearer {$this->apiKey->getValue()}",
                'Accept: application/json',
                ...($body === null ? [] : ['Content-Type: application/json']),
                ...($this->idempotencyKey === null ? [] : ["Idempotency-Key: $this->idempotencyKey"]),
            ],
            CURLOPT_USERAGENT => 'Arauto-PHP/2.0',
            CURLOPT_RETURNTRANSFER => true,
            CURLOPT_TIMEOUT_MS => (int) ceil(($this->timeoutSeconds + $extraSeconds) * 1000),
            // When a reused connection dies, curl sends the request again by itself, even a POST.
            CURLOPT_FRESH_CONNECT => $method !== 'GET',
            CURLOPT_HEADERFUNCTION => static function (\CurlHandle $curl, string $line) use (&$headers): int {
                [$name, $value] = explode(':', $line, 2) + [1 => ''];
                $headers[strtolower($name)] = trim($value);

                return strlen($line);
            },
        ] + ($body === null ? [] : [CURLOPT_POSTFIELDS => $body]));

        $answer = curl_exec($this->curl);
        if (!is_string($answer)) {
            throw new ConnectionException(
                "No answer from $this->baseUrl: " . curl_error($this->curl),
                curl_errno($this->curl),
            );
        }

        return new Response(curl_getinfo($this->curl, CURLINFO_RESPONSE_CODE), $headers, $answer);
    }

    /**
     * @param array<mixed> $values
     * @return array<mixed>
     */
    private static function withIsoTimes(array $values): array
    {
        return array_map(static fn (mixed $value): mixed => match (true) {
            $value instanceof \DateTimeInterface => $value->format(DATE_RFC3339_EXTENDED),
            is_array($value) => self::withIsoTimes($value),
            default => $value,
        }, $values);
    }
}
