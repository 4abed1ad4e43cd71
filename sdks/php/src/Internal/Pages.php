<?php

declare(strict_types=1);

namespace Arauto\Internal;

use Arauto\Exception\ConfigurationException;

/** @internal */
final class Pages
{
    /**
     * Every row of a listing that has `nextCursor`, fetched a page at a time.
     *
     * @param array<string, mixed> $query
     * @return \Generator<int, array<string, mixed>>
     */
    public static function rows(Transport $transport, string $path, array $query): \Generator
    {
        do {
            $page = $transport->get($path, $query);
            // The caller never sees the page, and would take unfiltered rows for filtered ones.
            if (($page['warnings'] ?? []) !== []) {
                throw new ConfigurationException('A filter is invalid: ' . implode(' ', $page['warnings']));
            }
            foreach ($page['data'] as $row) {
                yield $row;
            }
            $query['cursor'] = $page['nextCursor'];
        } while ($query['cursor'] !== null);
    }
}
