<?php

declare(strict_types=1);

namespace Arauto\Exception;

/** No answer arrived. A write that fails this way may still have taken effect. */
final class ConnectionException extends ArautoException
{
}
