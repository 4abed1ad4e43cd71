<?php

declare(strict_types=1);

namespace Arauto;

use Arauto\Exception\ConfigurationException;
use Arauto\Exception\SignatureException;
use Arauto\Internal\Headers;
use Arauto\Internal\Json;
use Arauto\Internal\Signature;

/** Verifies and reads deliveries of any dialect. Needs no client and no API key. */
final class Webhook
{
    public const DEFAULT_TOLERANCE_SECONDS = 300;

    /**
     * Whether a delivery is genuine and fresh. Takes the arguments of parse(), which also says why it is not.
     *
     * @param string|\Stringable $body
     * @param iterable<mixed>|string|null $headers
     * @param string|list<string>|false|null $secret
     * @throws ConfigurationException
     */
    public static function verify(
        mixed $body,
        #[\SensitiveParameter] iterable|string|null $headers,
        #[\SensitiveParameter] string|array|false|null $secret,
        int $toleranceSeconds = self::DEFAULT_TOLERANCE_SECONDS,
        ?int $now = null,
        ?string $signatureHeader = null,
    ): bool {
        try {
            self::authenticate(self::rawBody($body), $headers, $secret, $toleranceSeconds, $now, $signatureHeader);
        } catch (SignatureException) {
            return false;
        }

        return true;
    }

    /**
     * Verifies a delivery and reads its event.
     *
     * @param string|\Stringable $body The bytes as they arrived: `php://input`, or a PSR-7 body.
     * @param iterable<mixed>|string|null $headers `$_SERVER`, any map of headers, or the signature alone.
     * @param string|list<string>|false|null $secret One or several. An unset getenv() gets a clear error.
     * @param int $toleranceSeconds How far the signed time may be from now, either way.
     * @param int|null $now Unix seconds, in place of the system's clock.
     * @param string|null $signatureHeader By default, the only header whose name ends in `-signature`.
     * @throws SignatureException
     * @throws ConfigurationException
     */
    public static function parse(
        mixed $body,
        #[\SensitiveParameter] iterable|string|null $headers,
        #[\SensitiveParameter] string|array|false|null $secret,
        int $toleranceSeconds = self::DEFAULT_TOLERANCE_SECONDS,
        ?int $now = null,
        ?string $signatureHeader = null,
    ): WebhookEvent {
        $body = self::rawBody($body);
        [$received, $signature] =
            self::authenticate($body, $headers, $secret, $toleranceSeconds, $now, $signatureHeader);
        $payload = Json::decode($body)
            ?? throw new SignatureException('The signature matches, but the body is not a JSON object.');

        // What is signed comes before what is only in a header.
        return new WebhookEvent(
            id: self::firstText($payload, 'id', 'event_id') ?? $signature->standardId ?? $received->branded('event-id'),
            type: self::firstText($payload, 'type', 'event') ?? $received->branded('event-type') ?? '',
            deliveryId: $received->branded('delivery-id'),
            test: strtolower($received->branded('test') ?? '') === 'true',
            data: self::resource($payload),
            payload: $payload,
        );
    }

    /**
     * @param iterable<mixed>|string|null $headers
     * @param string|list<string>|false|null $secret
     * @return array{Headers, Signature}
     */
    private static function authenticate(
        string $body,
        #[\SensitiveParameter] iterable|string|null $headers,
        #[\SensitiveParameter] string|array|false|null $secret,
        int $toleranceSeconds,
        ?int $now,
        ?string $signatureHeader,
    ): array {
        $secrets = self::secrets($secret);
        if ($toleranceSeconds < 0) {
            throw new ConfigurationException('toleranceSeconds cannot be negative.');
        }
        $received = Headers::read($headers, $signatureHeader);
        $signature = Signature::read($received);
        if (!$signature->matches($body, $secrets)) {
            throw new SignatureException($body === ''
                ? "The body is empty. Read it with file_get_contents('php://input'), or rewind the stream."
                : "The signature does not match. Use this endpoint's secret (not the API key) and the raw body: "
                    . 'JSON that was decoded and encoded again has other bytes.');
        }
        if ($signature->timestamp !== null) {
            self::requireFresh(($now ?? time()) - $signature->timestamp, $toleranceSeconds);
        }

        return [$received, $signature];
    }

    private static function requireFresh(int $ageSeconds, int $toleranceSeconds): void
    {
        if (abs($ageSeconds) > $toleranceSeconds) {
            throw new SignatureException(sprintf(
                "The signature's timestamp is %d s %s, past the tolerance of %d s. "
                . "Check this machine's clock, and verify on arrival rather than from a queue.",
                abs($ageSeconds),
                $ageSeconds > 0 ? 'old' : 'in the future',
                $toleranceSeconds,
            ));
        }
    }

    private static function rawBody(mixed $body): string
    {
        if (is_string($body) || $body instanceof \Stringable) {
            return (string) $body;
        }
        throw new ConfigurationException(
            'The body must be the raw string, not ' . get_debug_type($body) . '. A parsed body cannot be verified: '
            . "pass file_get_contents('php://input') or \$request->getContent().",
        );
    }

    /**
     * @param string|array<mixed>|false|null $secret
     * @return list<string>
     */
    private static function secrets(#[\SensitiveParameter] string|array|false|null $secret): array
    {
        $secrets = array_map(
            static fn (mixed $each): string => is_string($each) ? trim($each) : '',
            is_array($secret) ? array_values($secret) : [$secret],
        );
        // Anybody can sign with an empty key, so one empty entry would open the door for all.
        if ($secrets === [] || array_intersect($secrets, ['', 'whsec_']) !== []) {
            throw new ConfigurationException('A webhook secret is empty. Is its environment variable set?');
        }

        return $secrets;
    }

    /** @param array<string, mixed> $payload */
    private static function firstText(array $payload, string ...$fields): ?string
    {
        foreach ($fields as $field) {
            if (is_string($payload[$field] ?? null)) {
                return $payload[$field];
            }
        }

        return null;
    }

    /**
     * @param array<string, mixed> $payload
     * @return array<mixed>
     */
    private static function resource(array $payload): array
    {
        $data = $payload['data'] ?? null;
        if (!is_array($data)) {
            return $payload;
        }
        // Outside Moonip's envelope, `data.object` is just one of the resource's fields.
        $enveloped = ($payload['object'] ?? null) === 'event' && is_array($data['object'] ?? null);

        return $enveloped ? $data['object'] : $data;
    }
}
