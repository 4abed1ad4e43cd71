<?php

declare(strict_types=1);

namespace Arauto\Exception;

/** A request is not a genuine, fresh webhook. Answer it with 401. */
final class SignatureException extends ArautoException
{
}
