<?php

declare(strict_types=1);

namespace Arauto;

/** A verified delivery, in the same shape for every dialect. */
final class WebhookEvent
{
    /**
     * @param string|null $id The same on every retry, move and replay: deduplicate on it.
     *     Null only for an `{event, data}` body that came without its event-id header.
     * @param string $type May be one that did not exist when you wrote your handler.
     * @param string|null $deliveryId Only the Moonip dialect sends one.
     * @param bool $test Never release goods when true. It comes from a header, so a bare signature gives false.
     * @param array<mixed> $data The resource: `data.object`, `data`, or Moneyfly's flat body.
     * @param array<string, mixed> $payload The whole body.
     */
    public function __construct(
        public readonly ?string $id,
        public readonly string $type,
        public readonly ?string $deliveryId,
        public readonly bool $test,
        public readonly array $data,
        public readonly array $payload,
    ) {
    }
}
