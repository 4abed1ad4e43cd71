<?php

declare(strict_types=1);

namespace Arauto\Tests;

use Arauto\ArautoClient;
use Arauto\Exception\ApiException;
use Arauto\Exception\ConfigurationException;
use Arauto\Tests\Support\MockServer;
use Arauto\Tests\Support\TestCase;
use Arauto\Webhook;

/** Drives a real server, each test with a tenant of its own. */
final class ServerTest extends TestCase
{
    private static function client(string $brand = 'moonip', string $mode = 'test'): ArautoClient
    {
        $url = getenv('ARAUTO_URL') ?: self::fail('Set ARAUTO_URL and ARAUTO_ADMIN_KEY.');
        $tenant = file_get_contents("$url/admin/v1/tenants", context: stream_context_create(['http' => [
            'method' => 'POST',
            'header' => ['Authorization: Bearer ' . getenv('ARAUTO_ADMIN_KEY'), 'Content-Type: application/json'],
            'content' => json_encode(['name' => 'Shop', 'brand' => $brand]),
        ]]));

        return new ArautoClient(apiKey: json_decode($tenant, true)['keys'][$mode], baseUrl: $url);
    }

    /** Nothing signals a recorded outcome to another process, so this polls. */
    private function awaitDeliveries(ArautoClient $client, string $status, int $count): array
    {
        for ($deadline = time() + 30; time() < $deadline; usleep(30_000)) {
            $rows = $client->webhooks->deliveries->list(['status' => $status])['data'];
            if (count($rows) === $count) {
                return $rows;
            }
        }
        $this->fail("There never were $count $status deliveries.");
    }

    public static function brands(): array
    {
        return [
            'moonip' => ['moonip', 'charge.paid', 'id', 'amount'],
            'moneyfly' => ['moneyfly', 'deposit.paid', 'internal_id', 'amount_cents'],
            'standard' => ['standard', 'charge.paid', 'id', 'amount'],
        ];
    }

    /** @dataProvider brands */
    public function testReceivesVerifiesAndReplays(string $brand, string $type, string $idField, string $cents): void
    {
        $receiver = new MockServer();
        $client = self::client($brand);
        $webhooks = $client->webhooks;
        $endpoint = $webhooks->endpoints->create(['url' => $receiver->url, 'events' => [$type]]);
        $charge = $client->sandbox->createCharge(['amount' => 1050, 'metadata' => []]);
        $client->sandbox->payCharge($charge['id']);

        [$sent] = $this->awaitDeliveries($client, 'DELIVERED', 1);
        [$request] = $receiver->requests();
        $event = $webhooks->parse($request['body'], $request['server'], $endpoint['secret']);
        $this->assertSame(
            [$sent['eventId'], $type, $brand === 'moonip' ? $sent['id'] : null, true, $charge['id'], 1050],
            [$event->id, $event->type, $event->deliveryId, $event->test, $event->data[$idField], $event->data[$cents]],
        );

        $rotated = $webhooks->endpoints->rotateSecret($endpoint['id'], ['graceSeconds' => 60]);
        $this->assertFalse(Webhook::verify($request['body'], $request['headers'], $rotated['secret']));
        $this->assertSame(1, $webhooks->deliveries->replayBulk(['status' => 'DELIVERED'])['replayed']);
        $this->awaitDeliveries($client, 'DELIVERED', 1);
        [, $replay] = $receiver->requests();
        foreach ([$endpoint['secret'], $rotated['secret']] as $secret) {
            $this->assertSame($event->id, Webhook::parse($replay['body'], $replay['headers'], $secret)->id);
        }
        $this->assertSame(1, $webhooks->stats()['DELIVERED']);
        $this->assertContains($type, array_column($webhooks->eventCatalog(), 'name'));
    }

    public function testReplaysAFailedDelivery(): void
    {
        $receiver = new MockServer(['status' => 500]);
        $client = self::client('moneyfly'); // Its first retry is a minute away, so only a replay sends again.
        $deliveries = $client->webhooks->deliveries;
        $client->webhooks->endpoints->create(['url' => $receiver->url, 'events' => ['deposit.paid']]);
        $client->sandbox->triggerEvent(['type' => 'deposit.paid']);

        [$failed] = $this->awaitDeliveries($client, 'FAILED', 1);
        $deliveries->replay($failed['id']);
        $this->awaitDeliveries($client, 'DELIVERED', 1);
        $this->assertSame([500, 200], array_column($deliveries->get($failed['id'])['logs'], 'statusCode'));
    }

    public function testPagesThroughDeliveriesAndTheFeed(): void
    {
        $receiver = new MockServer();
        $client = self::client();
        $webhooks = $client->webhooks;
        $webhooks->endpoints->create(['url' => $receiver->url, 'events' => ['charge.created']]);
        $create = fn () => $client->sandbox->createCharge(['amount' => 100])['id'];
        $ids = array_map($create, range(1, 5));
        $this->awaitDeliveries($client, 'DELIVERED', 5);

        $query = ['limit' => 2, 'since' => new \DateTime('-1 hour', new \DateTimeZone('Asia/Tokyo'))];
        $this->assertCount(2, $webhooks->events($query)['data']);
        foreach ([$webhooks->iterateEvents($query), $webhooks->deliveries->iterate($query)] as $rows) {
            $this->assertEqualsCanonicalizing($ids, array_column(iterator_to_array($rows), 'resourceId'));
        }
        $this->thrown(ConfigurationException::class, fn () => [...$webhooks->iterateEvents(['status' => 'LOST'])]);

        $chargeIds = fn (iterable $feed) => array_map(fn ($row) => $row['payload']['data']['object']['id'], [...$feed]);
        $feed = $webhooks->iterateFeed(['limit' => 2]);
        $this->assertSame($ids, $chargeIds($feed));
        $fromNow = $webhooks->iterateFeed(['after' => 'now'], follow: true);
        $later = $create();
        $this->assertSame([$later], $chargeIds($webhooks->iterateFeed(['after' => $feed->cursor()])));
        $this->assertSame([$later], $chargeIds([$fromNow->getIterator()->current()]));
        $this->awaitDeliveries($client, 'DELIVERED', 6);
    }

    public function testManagesEndpoints(): void
    {
        $receiver = new MockServer();
        $client = self::client(mode: 'live');
        $endpoints = $client->webhooks->endpoints;
        $id = $endpoints->create(['url' => $receiver->url, 'events' => ['charge.paid']])['id'];
        $endpoints->update($id, ['description' => 'Produção']);

        $this->assertSame('Produção', $endpoints->get($id)['description']);
        $this->assertSame([$id], array_column($endpoints->list()['data'], 'id'));
        $this->assertTrue($endpoints->test($id)['success']);
        $this->assertFalse($endpoints->check($id)['passed'], 'The mock accepts any signature.');
        $this->assertSame([$id], array_column($client->webhooks->overview(['hours' => 2])['endpoints'], 'id'));
        $this->assertSame(['id' => $id, 'deleted' => true], $endpoints->delete($id));
        $this->assertSame(64, strlen($client->webhooks->rotateSecret()['secret']));
        $this->assertSame('live', $client->account()['access']['mode']);
    }

    public function testSetsAndClearsEndpointOptions(): void
    {
        $receiver = new MockServer();
        $webhooks = self::client()->webhooks;
        $endpoints = $webhooks->endpoints;
        $settings = ['url' => $receiver->url, 'events' => ['charge.paid'], 'filter' => ['metadata.store' => [3 => 7]]];
        $this->assertSame(0, $endpoints->previewCreate($settings)['adopted']);
        $made = $endpoints->create($settings + ['headers' => ['X-Shop' => '7'], 'rateLimit' => 5]);
        $this->assertSame([['metadata.store' => ['7']], ['X-Shop' => '***']], [$made['filter'], $made['headers']]);

        $this->assertSame(0, $endpoints->previewUpdate($made['id'], ['status' => 'INACTIVE'])['cancelled']);
        $this->assertSame(0, $endpoints->previewDelete($made['id'])['cancelled']);
        $changed = $endpoints->update($made['id'], ['filter' => [], 'headers' => [], 'paused' => true]);
        $this->assertSame(
            ['ACTIVE', null, null, 5, true],
            [$changed['status'], $changed['filter'], $changed['headers'], $changed['rateLimit'], $changed['paused']],
        );
        $actions = array_column([...$webhooks->iterateAudit(['limit' => 1])], 'action');
        $this->assertSame(['endpoint.updated', 'endpoint.created'], array_slice($actions, 0, 2));
        $this->assertCount(1, $webhooks->audit(['action' => 'endpoint.created'])['data']);
    }

    public function testARepeatWithAnIdempotencyKeyGetsTheFirstAnswer(): void
    {
        $client = self::client();
        $create = fn (ArautoClient $sender) => $sender->sandbox->createCharge(['amount' => 1])['id'];
        $first = $create($client->withIdempotencyKey('order-1'));
        $this->assertSame($first, $create($client->withIdempotencyKey('order-1')));
        $this->assertNotSame($first, $create($client));
        $this->thrown(ConfigurationException::class, fn () => $client->withIdempotencyKey("two\r\nlines"));
    }

    public function testRecoversAndRunsReplayJobs(): void
    {
        $receiver = new MockServer();
        $client = self::client();
        [$endpoints, $replays] = [$client->webhooks->endpoints, $client->webhooks->replays];
        $charge = $client->sandbox->triggerEvent(['type' => 'charge.paid'])['resourceId'];
        $this->assertSame('no_endpoint', $client->sandbox->timeline($charge)['data'][0]['events'][0]['reasonCode']);
        [$event] = $client->webhooks->feed(['payload' => 'text'])['data'];
        $this->assertStringContainsString($charge, $event['payload']);

        $id = $endpoints->create(['url' => $receiver->url, 'events' => ['charge.paid']])['id'];
        $job = $endpoints->recover($id, ['since' => new \DateTime('-1 hour')]);
        [$delivery] = $this->awaitDeliveries($client, 'DELIVERED', 1);
        $this->assertSame([], $client->webhooks->deliveries->get($delivery['id'], ['logsBefore' => 1])['logs']);
        $this->assertSame('recover', $replays->get($job['id'])['kind']);
        $this->assertSame(1, $replays->start(['status' => 'DELIVERED', 'dryRun' => true])['total']);
        $this->assertSame(0, $replays->stop($replays->start()['id'])['total']);
        $this->assertCount(2, $replays->list()['data']);
    }

    public function testDrivesTheSandbox(): void
    {
        $client = self::client();
        $sandbox = $client->sandbox;
        $pending = fn () => $sandbox->createCharge(['amount' => 1000])['id'];
        $paid = fn () => $sandbox->payCharge($pending())['id'];

        $this->assertSame('expired', $sandbox->expireCharge($pending())['status']);
        $this->assertSame('failed', $sandbox->failCharge($pending())['status']);
        $this->assertSame(300, $sandbox->refundCharge($paid(), ['amount' => 300])['amount_refunded']);
        $payout = $sandbox->createPayout(['outcome' => 'failed']);
        $this->assertSame('failed', $client->payouts->get($payout['id'])['status']);

        $cases = [$sandbox->disputeCharge($paid()), $sandbox->disputeCharge($paid(), ['outcome' => 'lost'])];
        $this->assertSame('disputed', $client->charges->get($cases[0]['charge_id'])['status']);
        $this->assertSame('lost', $client->medCases->get($cases[1]['id'])['money_outcome']);
        $this->assertTrue($client->medCases->list(['limit' => 1])['hasMore']);
        $listed = [...$client->medCases->iterate(['limit' => 1])];
        $this->assertEqualsCanonicalizing(array_column($cases, 'id'), array_column($listed, 'id'));

        $this->assertSame('lost', $sandbox->closeDispute($cases[0]['id'], ['outcome' => 'lost'])['money_outcome']);

        $this->assertContains('late-payment', array_column($sandbox->scenarios()['data'], 'name'));
        $this->assertSame(
            ['charge.created', 'charge.expired', 'charge.paid'],
            array_column($sandbox->runScenario('late-payment')['events'], 'type'),
        );
    }

    public function testErrorsCarryTheApisDetails(): void
    {
        $receiver = new MockServer();
        $client = self::client();
        $error = $this->thrown(ApiException::class, fn () => $client->sandbox->createCharge(['amount' => 10.5]));
        $this->assertSame(400, $error->status);
        $this->assertNotEmpty($error->requestId);
        $this->assertStringContainsString('cents', $error->fieldErrors['amount'][0]);

        $retired = ['url' => $receiver->url, 'events' => ['payment.completed']];
        $error = $this->thrown(ApiException::class, fn () => $client->webhooks->endpoints->create($retired));
        $this->assertSame(['LEGACY_WEBHOOK_EVENT', 'charge.paid'], [$error->code, $error->body['replacement']]);
    }
}
