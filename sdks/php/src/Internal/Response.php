<?php

declare(strict_types=1);

namespace Arauto\Internal;

use Arauto\Exception\ApiException;

/** @internal */
final class Response
{
    /** @param array<string, string> $headers By lower-case name. */
    public function __construct(
        private readonly int $status,
        private readonly array $headers,
        private readonly string $body,
    ) {
    }

    /**
     * @return array<mixed>
     * @throws ApiException
     */
    public function result(): array
    {
        $body = Json::decode($this->body);
        if ($body !== null && $this->status >= 200 && $this->status < 300) {
            return $body;
        }
        $body ??= [];
        $fromArauto = is_string($body['code'] ?? null) && is_string($body['message'] ?? null);

        throw new ApiException(
            message: $fromArauto ? $body['message'] : $this->describeForeignAnswer(),
            status: $this->status,
            code: $fromArauto ? $body['code'] : 'UNEXPECTED_RESPONSE',
            requestId: is_string($body['requestId'] ?? null)
                ? $body['requestId']
                : $this->headers['x-request-id'] ?? null,
            fieldErrors: is_array($body['fieldErrors'] ?? null) ? $body['fieldErrors'] : [],
            body: $body,
            retryAfterSeconds: $this->retryAfterSeconds(),
        );
    }

    private function describeForeignAnswer(): string
    {
        return isset($this->headers['location'])
            ? "HTTP $this->status redirects to {$this->headers['location']}, which is not followed. Correct baseUrl."
            : "HTTP $this->status came without Arauto's JSON. Check baseUrl and any proxy in front of the server.";
    }

    private function retryAfterSeconds(): ?float
    {
        $value = $this->headers['retry-after'] ?? '';
        if (is_numeric($value)) {
            return $value >= 0 ? (float) $value : null;
        }
        $date = \DateTimeImmutable::createFromFormat('D, d M Y H:i:s T', $value);

        return $date === false ? null : max(0, $date->getTimestamp() - time());
    }
}
