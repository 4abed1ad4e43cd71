<?php

declare(strict_types=1);

// Run it with: WEBHOOK_SECRET=... PORT=3000 php examples/receiver.php
// Behind nginx or Apache it is an ordinary script, and the first block can go.

use Arauto\Exception\SignatureException;
use Arauto\Webhook;

require __DIR__ . '/../vendor/autoload.php';

if (PHP_SAPI === 'cli') {
    if (!getenv('WEBHOOK_SECRET')) {
        fwrite(STDERR, "Set WEBHOOK_SECRET to the endpoint's secret.\n");
        exit(1);
    }
    $address = '127.0.0.1:' . (getenv('PORT') === false ? '3000' : getenv('PORT'));
    pcntl_exec(PHP_BINARY, ['-S', $address, __FILE__]);
}

if ($_SERVER['REQUEST_METHOD'] !== 'POST' || parse_url($_SERVER['REQUEST_URI'], PHP_URL_PATH) !== '/webhooks') {
    http_response_code(404);
    exit;
}

// With display_errors on, PHP answers a crash with 200, and Arauto would not try again.
http_response_code(500);

$body = file_get_contents('php://input');
try {
    $event = Webhook::parse($body, $_SERVER, getenv('WEBHOOK_SECRET'));
} catch (SignatureException $error) {
    error_log("refused: {$error->getMessage()}");
    http_response_code(401);
    exit;
}

if ($event->test) {
    error_log("test $event->type $event->id: set aside");
    http_response_code(204);
    exit;
}

$database = new PDO('sqlite:' . (getenv('DATABASE_FILE') ?: __DIR__ . '/../receiver.sqlite'));
$database->exec('CREATE TABLE IF NOT EXISTS seen_events (id TEXT PRIMARY KEY)');
$database->exec('CREATE TABLE IF NOT EXISTS payments (charge_id TEXT NOT NULL, cents INTEGER NOT NULL)');

// The mark and the work commit together: if the work fails, the retry finds no mark.
$database->beginTransaction();
$mark = $database->prepare('INSERT INTO seen_events (id) VALUES (?) ON CONFLICT DO NOTHING');
$mark->execute([$event->id ?? hash('sha256', $body)]);
$isNew = $mark->rowCount() === 1;

if ($isNew) {
    $payment = match ($event->type) {
        'charge.paid' => [$event->data['id'], $event->data['amount']],
        'deposit.paid' => [$event->data['internal_id'], $event->data['amount_cents']],
        default => null, // Other types, including future ones, are acknowledged.
    };
    if ($payment !== null) {
        $database->prepare('INSERT INTO payments (charge_id, cents) VALUES (?, ?)')->execute($payment);
    }
}
$database->commit();

error_log(($isNew ? 'handled' : 'repeat') . " $event->type $event->id");
http_response_code(204);
