<?php

declare(strict_types=1);

namespace Arauto\Tests;

use Arauto\ArautoClient;
use Arauto\Exception\ConfigurationException;
use Arauto\Exception\SignatureException;
use Arauto\Tests\Support\TestCase;
use Arauto\Webhook;

final class WebhookTest extends TestCase
{
    private const SECRET = 'a-secret-for-tests';
    private const BODY = '{"id":"evt_1","object":"event","type":"charge.paid","data":{"object":{"id":"ch_1"}}}';

    private static function sign(string $body, int $ageSeconds = 0): string
    {
        $time = time() - $ageSeconds;

        return "t=$time,v1=" . hash_hmac('sha256', "$time.$body", self::SECRET);
    }

    public static function vectors(): iterable
    {
        $file = json_decode(file_get_contents(__DIR__ . '/../../signature-vectors.json'), true);
        foreach ($file['cases'] as $case) {
            $server = ['SERVER_SIGNATURE' => '<address>Apache</address>', 'REQUEST_TIME' => 1, 'argv' => [[]]];
            foreach ($case['headers'] as $name => $value) {
                $server['HTTP_' . strtoupper(strtr($name, '-', '_'))] = implode(', ', (array) $value);
            }
            $lists = new \ArrayObject(array_map(fn ($value) => (array) $value, $case['headers']));
            foreach (['map' => $case['headers'], '$_SERVER' => $server, 'lists' => $lists] as $kind => $headers) {
                yield "{$case['name']} ($kind)" => [$case['expect'], [
                    $case['body'],
                    $headers,
                    $case['secrets'],
                    $file['toleranceSeconds'],
                    $file['now'],
                    $case['signatureHeader'] ?? null,
                ]];
            }
        }
    }

    /** @dataProvider vectors */
    public function testVector(string $expect, array $arguments): void
    {
        if ($expect === 'valid') {
            $this->assertTrue(Webhook::verify(...$arguments));
            $this->assertSame(json_decode($arguments[0], true), Webhook::parse(...$arguments)->payload);
        } elseif ($expect === 'invalid') {
            $this->assertFalse(Webhook::verify(...$arguments));
            $this->thrown(SignatureException::class, fn () => Webhook::parse(...$arguments));
        } else {
            $this->thrown(ConfigurationException::class, fn () => Webhook::verify(...$arguments));
            $this->thrown(ConfigurationException::class, fn () => Webhook::parse(...$arguments));
        }
    }

    public function testErrorsNameTheLikelyMistake(): void
    {
        $good = self::sign(self::BODY);
        $mistakes = [
            'decoded and encoded again' => [self::BODY . ' ', $good],
            'body is empty' => ['', $good],
            's old' => [self::BODY, self::sign(self::BODY, 900)],
            'in the future' => [self::BODY, self::sign(self::BODY, -900)],
            '["a-signature","b-signature"]' => [self::BODY, ['A-Signature' => $good, 'B-Signature' => $good]],
            'No header ends' => [self::BODY, ["A-Signature: $good"]],
            'missing or empty' => [self::BODY, null],
            'no known form' => [self::BODY, "\xE7\xE3"],
            'one whole number' => [self::BODY, "t=1.5,$good"],
            'Pass all the headers' => [self::BODY, 'v1,AAAA'],
            'not a JSON object' => ['7', self::sign('7')],
        ];
        foreach ($mistakes as $advice => [$body, $headers]) {
            $error = $this->thrown(SignatureException::class, fn () => Webhook::parse($body, $headers, self::SECRET));
            $this->assertStringContainsString($advice, $error->getMessage());
        }
    }

    public function testRefusesAParsedBody(): void
    {
        $this->expectExceptionObject(new ConfigurationException('A parsed body cannot be verified'));
        Webhook::verify(json_decode(self::BODY, true), self::sign(self::BODY), self::SECRET);
    }

    public function testRefusesEveryKindOfEmptySecret(): void
    {
        foreach ([false, null, " \n", 'whsec_', [], [self::SECRET, false]] as $secret) {
            $this->thrown(ConfigurationException::class, fn () => Webhook::verify('', self::sign(''), $secret));
        }
    }

    public function testASecretThatDecodesToNothingVerifiesNothing(): void
    {
        $signature = 'v1,' . base64_encode(hash_hmac('sha256', 'evt_1.5.{}', '', true));
        $headers = ['webhook-id' => 'evt_1', 'webhook-timestamp' => '5', 'webhook-signature' => $signature];
        $this->assertFalse(Webhook::verify('{}', $headers, ['not base64!', 'whsec_====', 'whsec_A'], now: 5));
    }

    public function testTakesAStreamABareSignatureAndASecretWithItsNewline(): void
    {
        $stream = new class (self::BODY) {
            public function __construct(private string $content)
            {
            }

            public function __toString(): string
            {
                return $this->content;
            }
        };
        $this->assertSame('evt_1', Webhook::parse($stream, self::sign(self::BODY), self::SECRET . "\n")->id);
    }

    public function testPrefersTheSignedBodyAndReadsOnlyItsBrandsHeaders(): void
    {
        $headers = [
            'X-Acme-Pay-Signature' => self::sign(self::BODY),
            'X-Acme-Pay-Event-Id' => 'evt_other',
            'X-Acme-Pay-Event-Type' => 'other',
            'X-Acme-Pay-Delivery-Id' => 'd1',
            'X-Ab-Test' => 'true',
        ];
        $event = Webhook::parse(self::BODY, $headers, self::SECRET);
        $this->assertSame(
            ['evt_1', 'charge.paid', 'd1', false, ['id' => 'ch_1']],
            [$event->id, $event->type, $event->deliveryId, $event->test, $event->data],
        );
        $this->assertTrue(Webhook::parse(self::BODY, $headers + ['x-acme-pay-test' => 'True'], self::SECRET)->test);
    }

    public function testARenamedSignatureHeaderDoesNotHideATest(): void
    {
        $headers = ['X-Sig' => self::sign(self::BODY), 'X-Acme-Test' => 'true'];
        $this->assertTrue(Webhook::parse(self::BODY, $headers, self::SECRET, signatureHeader: 'X-Sig')->test);
    }

    public function testReadsALegacyBodyOfAnUnknownType(): void
    {
        $body = '{"event":"new.thing","data":{"object":{"a":1}}}';
        $headers = ['X-Acme-Signature' => 'sha256=' . hash_hmac('sha256', $body, self::SECRET)];
        $event = Webhook::parse($body, $headers, self::SECRET);
        $this->assertSame([null, 'new.thing', ['object' => ['a' => 1]]], [$event->id, $event->type, $event->data]);
        $this->assertSame('evt_2', Webhook::parse($body, $headers + ['X-Acme-Event-Id' => 'evt_2'], self::SECRET)->id);
    }

    public function testKeepsBigIntegersAndSurvivesLoneSurrogates(): void
    {
        $body = '{"event":"x","data":[9007199254740993,123456789012345678901234567890,'
            . '"\ud800","\udc00\ud83c\udf89","\\\\ud800","\\\\\uD83C","\u0000"]}';
        $this->assertSame(
            [9007199254740993, '123456789012345678901234567890', "\u{FFFD}", "\u{FFFD}🎉", '\ud800', "\\\u{FFFD}", "\0"],
            Webhook::parse($body, self::sign($body), self::SECRET)->data,
        );
    }

    public function testTheClientsHeaderNameIsOnlyADefault(): void
    {
        $webhooks = (new ArautoClient('key', 'http://127.0.0.1', webhookSignatureHeader: 'X-Acme-Signature'))->webhooks;
        $headers = ['x-acme-signature' => self::sign(self::BODY), 'x-proxy-signature' => 'abc'];
        $this->assertTrue($webhooks->verify(self::BODY, $headers, self::SECRET));
        $this->assertSame('evt_1', $webhooks->parse(self::BODY, $headers, self::SECRET)->id);
        $this->assertFalse($webhooks->verify(self::BODY, $headers, self::SECRET, 300, null, 'X-Proxy-Signature'));
    }
}
