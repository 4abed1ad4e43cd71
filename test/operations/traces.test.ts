import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { tracingIfAsked } from '../../src/cli/tracing.js';
import { newFolder } from '../cli/folder.js';
import { ADMIN_KEY, clientOf, ENCRYPTION_KEY, ok } from '../support/arauto.js';
import { locationForTest } from '../support/for-test.js';
import { spawnServer } from '../support/process.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const TRACE = '4bf92f3577b34da6a3ce929d0e0e4736';
const CALLER = '00f067aa0ba902b7';

async function startCollector() {
  const exports = [];
  const server = createServer(async (request, response) => {
    exports.push({ path: request.url, type: request.headers['content-type'], body: await buffer(request) });
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { exports, OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${server.address().port}` };
}

async function serve(location, env, ...flags) {
  const server = await spawnServer(location, ['--allow-http', '--allow-targets', '127.0.0.1', ...flags], {
    env: { ARAUTO_ADMIN_KEY: ADMIN_KEY, ARAUTO_ENCRYPTION_KEY: ENCRYPTION_KEY, ...env },
  });
  onTestFinished(() => server.stop());
  return { ...server, admin: clientOf(server.url, ADMIN_KEY) };
}

async function reportPayment({ admin }, url) {
  await ok(admin('POST', '/admin/v1/tenants', { id: 'shop', name: 'Shop' }));
  await ok(admin('POST', '/admin/v1/tenants/shop/endpoints', { url: `${url}?token=hidden`, events: ['charge.paid'] }));
  const report = { tenant: 'shop', type: 'charge.paid', data: { id: 'ch_1', amount: 1, customer: { name: 'hidden' } } };
  await ok(admin('POST', '/admin/v1/events', report, { traceparent: `00-${TRACE}-${CALLER}-01` }));
}

onBothDatabases('a trace', (database) => {
  it('runs from the report through its commit to each attempt, also when another server makes them', async () => {
    const { exports, ...endpoint } = await startCollector();
    const env = { ...endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' };
    const receiver = await startReceiver((response) =>
      response.writeHead(receiver.requests.length > 1 ? 200 : 500).end(),
    );
    const location = await locationForTest(database);
    const first = await serve(location, env, '--paused');
    await reportPayment(first, receiver.url);
    await first.stop();
    const second = await serve(location, env);
    await receiver.received(2);
    await second.stop();

    const spans = exports.flatMap(({ body }) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
    const nameOf = (id) => spans.find(({ spanId }) => spanId === id)?.name ?? id;
    expect(
      spans.map(({ traceId, name, parentSpanId, status }) => [traceId, name, nameOf(parentSpanId), status.code]),
    ).toEqual([
      [TRACE, 'commit', 'report', 0],
      [TRACE, 'report', CALLER, 0],
      [TRACE, 'attempt', 'commit', 2],
      [TRACE, 'attempt', 'commit', 0],
    ]);
    expect(JSON.stringify(spans)).not.toContain('hidden');
  });
});

it('is exported as protobuf by default', async () => {
  const { exports, ...env } = await startCollector();
  const receiver = await startReceiver();
  const server = await serve(await locationForTest('sqlite'), env);
  await reportPayment(server, receiver.url);
  await receiver.received(1);
  await server.stop();
  expect(exports[0]).toMatchObject({ path: '/v1/traces', type: 'application/x-protobuf' });
  expect(
    Buffer.concat(exports.map(({ body }) => body))
      .toString('hex')
      .split(TRACE),
  ).toHaveLength(1 + 3);
});

it.each(['127.0.0.1:4318', 'collector:4318'])('is off, and says why, if the endpoint is only %s', async (endpoint) => {
  const log = { warn: vi.fn() };
  expect(await tracingIfAsked({ OTEL_EXPORTER_OTLP_ENDPOINT: endpoint }, log)).toBeUndefined();
  expect(log.warn).toHaveBeenCalledWith(expect.stringContaining('a whole URL'));
});

it("does not load OpenTelemetry's SDK unless it is asked for", async () => {
  const hook = join(newFolder(), 'hook.mjs');
  const refuse = `export function resolve(name, context, next) {
    if (name.startsWith('@opentelemetry')) throw new Error('loaded ' + name);
    return next(name, context);
  }`;
  const url = `data:text/javascript,${encodeURIComponent(refuse)}`;
  writeFileSync(hook, `import { register } from 'node:module'; register(${JSON.stringify(url)});`);
  const env = { NODE_OPTIONS: `--import ${hook}` };
  const receiver = await startReceiver();
  await reportPayment(await serve(await locationForTest('sqlite'), env), receiver.url);
  await receiver.received(1);
  const { OTEL_EXPORTER_OTLP_ENDPOINT } = await startCollector();
  const asking = serve(await locationForTest('sqlite'), { ...env, OTEL_EXPORTER_OTLP_ENDPOINT });
  await expect(asking).rejects.toThrow('loaded @opentelemetry');
});
