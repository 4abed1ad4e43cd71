<?php

declare(strict_types=1);

namespace Arauto\Internal;

use Arauto\Exception\SignatureException;

/**
 * A delivery's headers, seen from its signature header.
 *
 * @internal
 */
final class Headers
{
    private const SUFFIX = '-signature';

    /** Hosting proxies add these to the requests that they pass on. They are never the delivery's signature. */
    private const PROXY_SIGNATURES = ['x-vercel-proxy-signature', 'fly-src-signature'];

    /** @param array<string, string> $values By lower-case name. */
    private function __construct(
        public readonly string $signature,
        private readonly array $values = [],
        private readonly ?string $brandPrefix = null,
    ) {
    }

    /** @param iterable<mixed>|string|null $headers */
    public static function read(iterable|string|null $headers, ?string $signatureHeader): self
    {
        if (!is_iterable($headers)) {
            return new self(trim($headers ?? ''));
        }
        $values = self::flatten($headers);
        $name = $signatureHeader === null ? self::onlySignatureName($values) : self::normalise($signatureHeader);
        $signature = $values[$name] ?? throw new SignatureException("The request has no $name header.");
        $brandPrefix = str_ends_with($name, self::SUFFIX) ? substr($name, 0, -strlen(self::SUFFIX)) : null;

        return new self($signature, $values, $brandPrefix);
    }

    public function get(string $name): ?string
    {
        return ($this->values[$name] ?? '') === '' ? null : $this->values[$name];
    }

    /** A header of the signature's own brand, so that a proxy's `X-Ab-Test` cannot pass for the test marker. */
    public function branded(string $suffix): ?string
    {
        if ($this->brandPrefix !== null) {
            return $this->get("$this->brandPrefix-$suffix");
        }
        // A signature that a proxy renamed tells nothing of the brand.
        $name = current(preg_grep("/-$suffix$/D", array_keys($this->values)));

        return $name === false ? null : $this->get($name);
    }

    /**
     * @param iterable<mixed> $headers
     * @return array<string, string>
     */
    private static function flatten(iterable $headers): array
    {
        $lists = [];
        foreach ($headers as $name => $value) {
            foreach (array_filter(is_array($value) ? $value : [$value], is_scalar(...)) as $item) {
                $lists[self::normalise((string) $name)][] = trim((string) $item);
            }
        }

        return array_map(static fn (array $list): string => implode(', ', array_unique($list)), $lists);
    }

    /** Only HTTP_* keys of $_SERVER are headers: Apache's SERVER_SIGNATURE must not become one. */
    private static function normalise(string $name): string
    {
        $name = strtolower(trim($name));

        return str_starts_with($name, 'http_') ? strtr(substr($name, strlen('http_')), '_', '-') : $name;
    }

    /** @param array<string, string> $values */
    private static function onlySignatureName(array $values): string
    {
        $candidates = array_diff(array_keys($values), self::PROXY_SIGNATURES);
        $names = array_values(preg_grep('/' . self::SUFFIX . '$/D', $candidates));

        return match (count($names)) {
            1 => $names[0],
            0 => throw new SignatureException(
                'No header ends in "-signature". Pass all the headers by name, such as $_SERVER, '
                . 'and check that no proxy drops it.',
            ),
            default => throw new SignatureException(
                'More than one header ends in "-signature": ' . json_encode($names, JSON_INVALID_UTF8_SUBSTITUTE)
                . '. Name the right one with signatureHeader.',
            ),
        };
    }
}
