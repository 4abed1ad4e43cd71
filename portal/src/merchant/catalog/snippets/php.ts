import type { Signing, Snippet } from './snippet';

const header = (name: string): string => `$_SERVER['HTTP_${name.toUpperCase().replace(/\W/g, '_')}'] ?? ''`;

const STANDARD = `    $id = ${header('webhook-id')};
    $time = ${header('webhook-timestamp')};
    $key = base64_decode(preg_replace('/^whsec_/', '', $secret));
    $expected = 'v1,' . base64_encode(hash_hmac('sha256', "$id.$time.$body", $key, true));
    $given = explode(' ', ${header('webhook-signature')});`;

const LEGACY = `
    if (strpos($header, 'sha256=') === 0) {
        return hash_equals('sha256=' . hash_hmac('sha256', $body, $secret), $header);
    }`;

const timestamped = (signing: Signing): string =>
  `    $header = ${header(signing.signatureHeader)};${signing.hasLegacy ? LEGACY : ''}
    $time = preg_match('/\\bt=(\\d+)/', $header, $found) ? $found[1] : '';
    $expected = 'v1=' . hash_hmac('sha256', "$time.$body", $secret);
    $given = explode(',', $header);`;

export const php = (signing: Signing): Snippet => ({
  file: 'receiver.php',
  command: 'php -S 127.0.0.1:3000 receiver.php',
  code: `<?php

function isSigned(string $body, string $secret): bool
{
${signing.isStandard ? STANDARD : timestamped(signing)}
    foreach ($given as $signature) {
        if (hash_equals($expected, trim($signature))) {
            return abs(time() - (int) $time) <= 300;
        }
    }
    return false;
}

$secret = getenv('WEBHOOK_SECRET');
if (!$secret) {
    throw new RuntimeException('Set WEBHOOK_SECRET');
}
$body = file_get_contents('php://input');
if (!isSigned($body, $secret)) {
    http_response_code(401);
    exit;
}
$event = json_decode($body, true);
if ((${header(signing.testHeader)}) !== 'true') {
    // Do your work here, once for each event id.
    error_log(print_r($event, true));
}
`,
});
