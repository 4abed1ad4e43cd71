<?php

declare(strict_types=1);

namespace Arauto\Exception;

/** The calling code is wrong, as with an empty secret or id. Trying again will not help. */
final class ConfigurationException extends ArautoException
{
}
