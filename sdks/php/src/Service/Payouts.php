<?php

declare(strict_types=1);

namespace Arauto\Service;

use Arauto\Internal\Transport;
use Arauto\Types;

/**
 * The current state of payouts.
 *
 * @phpstan-import-type Payout from Types
 */
final class Payouts
{
    /** @internal */
    public function __construct(private readonly Transport $transport)
    {
    }

    /** @return Payout */
    public function get(string $id): array
    {
        return $this->transport->get('/payouts/' . Transport::segment($id));
    }
}
