<?php

declare(strict_types=1);

namespace Arauto\Service;

use Arauto\Internal\Pages;
use Arauto\Internal\Transport;
use Arauto\Types;

/**
 * Pix disputes (MED).
 *
 * @phpstan-import-type MedCase from Types
 * @phpstan-import-type MedCasePage from Types
 * @phpstan-import-type MedCaseQuery from Types
 */
final class MedCases
{
    /** @internal */
    public function __construct(private readonly Transport $transport)
    {
    }

    /**
     * @param MedCaseQuery $query
     * @return MedCasePage
     */
    public function list(array $query = []): array
    {
        return $this->transport->get('/med/cases', $query);
    }

    /**
     * @param MedCaseQuery $query
     * @return \Generator<int, MedCase>
     */
    public function iterate(array $query = []): \Generator
    {
        return Pages::rows($this->transport, '/med/cases', $query);
    }

    /** @return MedCase */
    public function get(string $id): array
    {
        return $this->transport->get('/med/cases/' . Transport::segment($id));
    }
}
