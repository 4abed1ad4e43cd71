<?php

declare(strict_types=1);

namespace Arauto\Internal;

use Arauto\Exception\ConfigurationException;

/** @internal */
final class Json
{
    /**
     * Null unless the text is a JSON object or list. Integers past 64 bits become strings, to keep their digits.
     *
     * @return array<mixed>|null
     */
    public static function decode(string $text): ?array
    {
        $value = json_decode(self::withoutLoneSurrogates($text), true, flags: JSON_BIGINT_AS_STRING);

        return is_array($value) ? $value : null;
    }

    /** @param array<string, mixed> $fields */
    public static function encodeObject(array $fields): string
    {
        try {
            return json_encode((object) $fields, JSON_THROW_ON_ERROR);
        } catch (\JsonException $error) {
            throw new ConfigurationException("The parameters cannot be sent as JSON: {$error->getMessage()}.");
        }
    }

    /**
     * Arauto passes on half an emoji (a name cut short upstream) as it came, and json_decode refuses the whole
     * text for it. One such name would block a payment's event, and the feed behind it, so it becomes U+FFFD.
     */
    private static function withoutLoneSurrogates(string $text): string
    {
        $escapedBackslashOrPair = '\\\\(?:\\\\|ud[89ab][0-9a-f]{2}\\\\ud[c-f][0-9a-f]{2})';

        return preg_replace("/$escapedBackslashOrPair(*SKIP)(*FAIL)|\\\\ud[89a-f][0-9a-f]{2}/i", "\u{FFFD}", $text);
    }
}
