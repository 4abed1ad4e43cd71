<?php

declare(strict_types=1);

namespace Arauto\Tests;

use Arauto\ArautoClient;
use Arauto\Exception\ApiException;
use Arauto\Exception\ConfigurationException;
use Arauto\Exception\ConnectionException;
use Arauto\Internal\Transport;
use Arauto\Tests\Support\MockServer;
use Arauto\Tests\Support\TestCase;

final class ClientTest extends TestCase
{
    /** The connection closes before the promised body has arrived. */
    private const CUT_OFF = ['headers' => ['Content-Length' => 100]];

    private array $waits = [];

    private function transport(MockServer $mock, int $maxRetries = 2): Transport
    {
        return new Transport('key', $mock->url, 30, $maxRetries, fn (float $seconds) => $this->waits[] = $seconds);
    }

    private static function page(array $ids, string $nextCursor): array
    {
        return ['body' => ['data' => array_map(fn ($id) => ['id' => $id], $ids), 'nextCursor' => $nextCursor]];
    }

    public function testRetriesReadsWithGrowingWaits(): void
    {
        $mock = new MockServer(['status' => 503], self::CUT_OFF, ['body' => ['total' => 3]]);
        $this->assertSame(['total' => 3], $this->transport($mock)->get('/x'));
        $this->assertEqualsWithDelta([0.44, 0.88], $this->waits, 0.14);
    }

    public function testListsEveryPageOfEndpoints(): void
    {
        $mock = new MockServer(self::page(['a'], 'next'), ['body' => ['data' => [['id' => 'b']]]]);
        $list = (new ArautoClient('key', $mock->url))->webhooks->endpoints->list();
        $this->assertSame(['data' => [['id' => 'a'], ['id' => 'b']]], $list);
        $this->assertSame('GET /v1/webhooks/endpoints?cursor=next', $mock->lines()[1]);
    }

    public function testHonoursRetryAfter(): void
    {
        $values = ['1.5', gmdate('D, d M Y H:i:s', time() + 50) . ' GMT', 'Sun, 06 Nov 1994 08:49:37 GMT', 'soon', -3];
        $answers = array_map(fn ($value) => ['status' => 429, 'headers' => ['Retry-After' => $value]], $values);
        $mock = new MockServer(...$answers);
        $this->transport($mock, 5)->get('/x');
        $this->assertEqualsWithDelta(40, $this->waits[1], 10);
        $this->assertSame([1.5, 0.0], [$this->waits[0], $this->waits[2]]);
        $this->assertGreaterThanOrEqual(3, min($this->waits[3], $this->waits[4]));
    }

    public function testLeavesALongRetryAfterToTheCaller(): void
    {
        $mock = new MockServer(['status' => 429, 'headers' => ['Retry-After' => 3600]]);
        $error = $this->thrown(ApiException::class, fn () => $this->transport($mock)->get('/x'));
        $this->assertSame([3600.0, []], [$error->retryAfterSeconds, $this->waits]);
    }

    public function testGivesUpAfterMaxRetries(): void
    {
        $busy = ['status' => 502, 'body' => '<html>', 'headers' => ['Retry-After' => 0, 'X-Request-Id' => 'r1']];
        $mock = new MockServer($busy, $busy, $busy);
        $error = $this->thrown(ApiException::class, (new ArautoClient('key', $mock->url))->account(...));
        $this->assertSame([502, 'UNEXPECTED_RESPONSE', 'r1'], [$error->status, $error->code, $error->requestId]);
        $this->assertCount(3, $mock->requests());
    }

    public function testRetriesNeitherWritesNorRefusalsAndFollowsNoRedirect(): void
    {
        $redirect = ['status' => 302, 'headers' => ['Location' => '/elsewhere']];
        $mock = new MockServer(['status' => 503], self::CUT_OFF, ['status' => 404], $redirect, ['body' => '<html>']);
        $transport = $this->transport($mock);
        $this->thrown(ApiException::class, fn () => $transport->write('POST', '/a'));
        $this->thrown(ConnectionException::class, fn () => $transport->write('DELETE', '/b', null));
        $this->thrown(ApiException::class, fn () => $transport->get('/c'));
        $error = $this->thrown(ApiException::class, fn () => $transport->get('/d'));
        $this->assertStringContainsString('/elsewhere', $error->getMessage());
        $this->thrown(ApiException::class, fn () => $transport->get('/e'));
        $this->assertSame(['POST /v1/a', 'DELETE /v1/b', 'GET /v1/c', 'GET /v1/d', 'GET /v1/e'], $mock->lines());
    }

    public function testTimesOutButLetsALongPollWait(): void
    {
        $slow = ['delayMicroseconds' => 200_000] + self::page([], 'c1');
        $mock = new MockServer($slow, ['delayMicroseconds' => 100_000_000]);
        $client = new ArautoClient('key', $mock->url, timeoutSeconds: 0.05, maxRetries: 0);
        $this->assertSame('c1', $client->webhooks->feed(['wait' => 30])['nextCursor']);
        $error = $this->thrown(ConnectionException::class, $client->account(...));
        $this->assertSame(CURLE_OPERATION_TIMEDOUT, $error->getCode());
    }

    public function testWritesPathsQueriesAndBodies(): void
    {
        $mock = new MockServer();
        $client = new ArautoClient(" key\n", " $mock->url/gateway/ ");
        $time = new \DateTimeImmutable('2026-07-23T11:31:00+01:00');
        $client->charges->get('a/b?c#ç');
        $client->webhooks->events(['since' => $time, 'cursor' => null, 'q' => 'a &b']);
        $client->webhooks->endpoints->update('e', ['events' => [1 => 'charge.paid'], 'description' => null]);
        $client->sandbox->createCharge(['amount' => 1, 'metadata' => [], 'expires_at' => $time]);
        $client->sandbox->createPayout();

        $this->assertSame([
            'GET /gateway/v1/charges/a%2Fb%3Fc%23%C3%A7' => '',
            'GET /gateway/v1/webhooks/events?since=2026-07-23T11%3A31%3A00.000%2B01%3A00&q=a%20%26b' => '',
            'PATCH /gateway/v1/webhooks/endpoints/e' => '{"events":["charge.paid"],"description":null}',
            'POST /gateway/v1/sandbox/charges' =>
                '{"amount":1,"metadata":{},"expires_at":"2026-07-23T11:31:00.000+01:00"}',
            'POST /gateway/v1/sandbox/payouts' => '{}',
        ], array_column($mock->requests(), 'body', 'line'));
        $this->assertSame('Bearer key', $mock->requests()[0]['headers']['Authorization']);
    }

    public function testRefusesBadSettingsAndIdsBeforeSending(): void
    {
        $mock = new MockServer();
        $client = new ArautoClient('key', $mock->url);
        $mistakes = [
            fn () => new ArautoClient(false, $mock->url),
            fn () => new ArautoClient("key\r\nX: y", $mock->url),
            fn () => new ArautoClient('key', false),
            fn () => new ArautoClient('key', '127.0.0.1'),
            fn () => new ArautoClient('key', "$mock->url?a=b"),
            fn () => new ArautoClient('key', $mock->url, timeoutSeconds: 0),
            fn () => new ArautoClient('key', $mock->url, maxRetries: -1),
            fn () => $client->webhooks->endpoints->get(''),
            fn () => $client->webhooks->endpoints->rotateSecret('..'),
            fn () => $client->sandbox->createCharge(['amount' => 1, 'utm' => "\xE7"]),
        ];
        foreach ($mistakes as $mistake) {
            $this->thrown(ConfigurationException::class, $mistake);
        }
        $this->assertSame([], $mock->lines());
    }

    public function testDumpsDoNotShowTheKey(): void
    {
        $client = new ArautoClient('ak_live_hidden', 'http://127.0.0.1');
        $this->assertStringNotContainsString('ak_live_hidden', print_r($client, true));
    }

    public function testTheFeedsCursorNeverPassesAnUnfinishedEvent(): void
    {
        $empty = self::page([], 'c0');
        $mock = new MockServer($empty, $empty, self::page(['a', 'b'], 'c1'), self::page(['c'], 'c2'));
        $feed = (new ArautoClient('key', $mock->url))->webhooks->iterateFeed(['after' => 'now'], follow: true);
        $cursors = [];
        foreach ($feed as $event) {
            $cursors[$event['id']] = $feed->cursor();
            if ($event['id'] === 'c') {
                break;
            }
        }
        $this->assertSame(['a' => 'c0', 'b' => 'c0', 'c' => 'c1'], $cursors);
        $this->assertSame(
            ['after=now', 'after=c0&wait=30', 'after=c0&wait=30', 'after=c1&wait=30'],
            array_map(fn ($line) => explode('?', $line)[1], $mock->lines()),
        );
    }
}
