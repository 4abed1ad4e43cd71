<?php

declare(strict_types=1);

// The tests run without `composer install`. The packed package's autoloader is tried in test/sdks/php.test.ts.
spl_autoload_register(static function (string $class): void {
    $path = strtr($class, ['Arauto\\Tests\\' => 'tests/', 'Arauto\\' => 'src/', '\\' => '/']);
    if (str_starts_with($class, 'Arauto\\')) {
        require __DIR__ . "/../$path.php";
    }
});
