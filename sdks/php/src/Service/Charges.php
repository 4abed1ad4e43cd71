<?php

declare(strict_types=1);

namespace Arauto\Service;

use Arauto\Internal\Transport;
use Arauto\Types;

/**
 * The current state of charges.
 *
 * @phpstan-import-type Charge from Types
 */
final class Charges
{
    /** @internal */
    public function __construct(private readonly Transport $transport)
    {
    }

    /** @return Charge */
    public function get(string $id): array
    {
        return $this->transport->get('/charges/' . Transport::segment($id));
    }
}
