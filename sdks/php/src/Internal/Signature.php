<?php

declare(strict_types=1);

namespace Arauto\Internal;

use Arauto\Exception\SignatureException;

/**
 * What a signature header claims, in any of the three schemes.
 *
 * @internal
 */
final class Signature
{
    /**
     * @param list<string> $digests There are two while a secret is being rotated.
     * @param string $signedPrefix What was signed ahead of the body.
     */
    private function __construct(
        private readonly array $digests,
        private readonly string $signedPrefix = '',
        public readonly ?int $timestamp = null,
        public readonly ?string $standardId = null,
    ) {
    }

    public static function read(Headers $headers): self
    {
        $value = $headers->signature;
        if ($value === '') {
            throw new SignatureException('The signature is missing or empty.');
        }
        if ($digests = self::valuesAfter('v1,', $value)) {
            $id = $headers->get('webhook-id') ?? throw new SignatureException(
                'A Standard Webhooks signature also covers webhook-id and webhook-timestamp. Pass all the headers.',
            );
            $timestamp = self::timestamp($headers->get('webhook-timestamp') ?? '', 'webhook-timestamp');

            return new self($digests, "$id.$timestamp.", (int) $timestamp, $id);
        }
        if ($digests = self::valuesAfter('v1=', $value)) {
            $timestamp = self::timestamp(self::valuesAfter('t=', $value)[0] ?? '', 't= in the signature');

            return new self($digests, "$timestamp.", (int) $timestamp);
        }
        if ($digests = self::valuesAfter('sha256=', $value)) {
            return new self($digests);
        }
        throw new SignatureException(
            'The signature has no known form: "t=<time>,v1=<hex>", "sha256=<hex>" or "v1,<base64>".',
        );
    }

    /** @param list<string> $secrets */
    public function matches(string $body, #[\SensitiveParameter] array $secrets): bool
    {
        // Otherwise a captured `t=T,v1=X` would pass for ever, as `sha256=X` over "T.body".
        if ($this->timestamp === null && preg_match('/^\d+\./', $body) === 1) {
            throw new SignatureException('A timestamped signature was presented as a sha256= one.');
        }
        foreach ($secrets as $secret) {
            $expected = $this->digest($this->signedPrefix . $body, $secret);
            foreach ($this->digests as $digest) {
                if ($expected !== null && hash_equals($expected, $digest)) {
                    return true;
                }
            }
        }

        return false;
    }

    /** Null when the secret cannot be of this scheme. The sender picks the scheme, so that is only a mismatch. */
    private function digest(string $content, #[\SensitiveParameter] string $secret): ?string
    {
        if ($this->standardId === null) {
            return hash_hmac('sha256', $content, $secret);
        }
        // An imported secret may be badly padded, which strict decoding would refuse.
        if (preg_match('~^(?:whsec_)?([A-Za-z0-9+/]{2,})={0,2}$~D', $secret, $found) !== 1) {
            return null;
        }

        return base64_encode(hash_hmac('sha256', $content, base64_decode($found[1]), true));
    }

    /**
     * The values with this label, among entries parted by commas or spaces. `v1,v1,X` gives both `v1` and `X`.
     *
     * @return list<string>
     */
    private static function valuesAfter(string $label, string $header): array
    {
        preg_match_all('/(?<![^\s,])' . $label . '(?=([^\s,]+))/', $header, $found);

        return $found[1];
    }

    private static function timestamp(string $text, string $source): string
    {
        if (preg_match('/^\d{1,15}$/D', $text) !== 1) {
            throw new SignatureException("The timestamp ($source) must be one whole number of Unix seconds.");
        }

        return $text;
    }
}
