<?php

declare(strict_types=1);

namespace Arauto\Exception;

/** The base of everything that this SDK throws. */
abstract class ArautoException extends \RuntimeException
{
}
