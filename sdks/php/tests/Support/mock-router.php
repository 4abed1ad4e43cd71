<?php

declare(strict_types=1);

// MockServer's other half: records the request and gives the next scripted answer.
$folder = getenv('MOCK_FOLDER');
$request = [
    'line' => "{$_SERVER['REQUEST_METHOD']} {$_SERVER['REQUEST_URI']}",
    'headers' => getallheaders(),
    'server' => $_SERVER,
    'body' => file_get_contents('php://input'),
];
$answer = json_decode(file_get_contents("$folder/answers"), true)[count(file("$folder/requests"))] ?? [];
file_put_contents("$folder/requests", json_encode($request) . "\n", FILE_APPEND);

usleep($answer['delayMicroseconds'] ?? 0);
foreach ($answer['headers'] ?? [] as $name => $value) {
    header("$name: $value");
}
http_response_code($answer['status'] ?? 200);
echo is_array($answer['body'] ?? null) ? json_encode($answer['body']) : $answer['body'] ?? '{}';
