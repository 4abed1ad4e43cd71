<?php

declare(strict_types=1);

namespace Arauto\Tests\Support;

/** PHP's built-in server on a free loopback port. It gives the scripted answers in turn, then 200 `{}`. */
final class MockServer
{
    public readonly string $url;
    private readonly string $folder;
    private $process;
    private array $pipes = [];

    public function __construct(array ...$answers)
    {
        $this->folder = sys_get_temp_dir() . '/arauto-php-' . bin2hex(random_bytes(8));
        mkdir($this->folder);
        file_put_contents("$this->folder/answers", json_encode($answers));
        touch("$this->folder/requests");
        $this->process = proc_open(
            [PHP_BINARY, '-q', '-S', '127.0.0.1:0', __DIR__ . '/mock-router.php'],
            [2 => ['pipe', 'w']],
            $this->pipes,
            env_vars: ['MOCK_FOLDER' => $this->folder],
        );
        preg_match('~http://127\.0\.0\.1:\d+~', fgets($this->pipes[2]), $found);
        $this->url = $found[0];
    }

    public function __destruct()
    {
        proc_terminate($this->process);
        proc_close($this->process);
        array_map(unlink(...), glob("$this->folder/*"));
        rmdir($this->folder);
    }

    public function requests(): array
    {
        return array_map(fn ($line) => json_decode($line, true), file("$this->folder/requests"));
    }

    public function lines(): array
    {
        return array_column($this->requests(), 'line');
    }
}
