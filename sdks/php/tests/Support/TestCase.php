<?php

declare(strict_types=1);

namespace Arauto\Tests\Support;

use Arauto\Exception\ArautoException;

abstract class TestCase extends \PHPUnit\Framework\TestCase
{
    protected function thrown(string $class, callable $call): ArautoException
    {
        try {
            $call();
        } catch (ArautoException $error) {
            $this->assertInstanceOf($class, $error, $error->getMessage());

            return $error;
        }
        $this->fail("Expected $class.");
    }
}
