<?php

declare(strict_types=1);

namespace Arauto\Exception;

/** The server answered, but not with a result. */
final class ApiException extends ArautoException
{
    /**
     * The API's stable upper-case name, or UNEXPECTED_RESPONSE when the answer was not Arauto's.
     * PHP forbids a native type on this inherited property.
     *
     * @var string
     */
    public $code;

    /**
     * @param array<string, list<string>> $fieldErrors The reasons why each field was refused.
     * @param array<string, mixed> $body The whole error, with extras such as `replacement`.
     */
    public function __construct(
        string $message,
        public readonly int $status,
        string $code,
        public readonly ?string $requestId = null,
        public readonly array $fieldErrors = [],
        public readonly array $body = [],
        public readonly ?float $retryAfterSeconds = null,
    ) {
        parent::__construct($message);
        $this->code = $code;
    }
}
