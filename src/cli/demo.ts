import { once } from 'node:events';
import { createServer, type Server as HttpServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SYSTEM_ACTOR } from '../core/actor.js';
import { type Caller, fullAccess } from '../core/caller.js';
import { present } from '../core/collections.js';
import { sha256 } from '../core/ids.js';
import { SCENARIO_NAMES } from '../core/vocabulary.js';
import { signingSecrets } from '../delivery/secrets.js';
import type { Tenant } from '../delivery/tenant-cache.js';
import { isSigned } from '../dialects/verify.js';
import { updateEndpoint } from '../features/endpoints/endpoints.js';
import { importEndpoint } from '../features/endpoints/importing.js';
import { currentNames } from '../features/endpoints/subscriptions.js';
import { Sandbox } from '../features/sandbox/sandbox.js';
import { createKey, createPortalLink } from '../features/tenants/credentials.js';
import { createTenant, keyOfTenant } from '../features/tenants/tenants.js';
import type { Server } from '../server.js';
import { findEndpoint } from '../store/endpoints.js';
import { paint, printable } from './terminal.js';

const TENANT = 'demo';
const RECEIVER = 'demo-receiver';
const BROKEN = 'demo-broken';

const receiverOf = (tenant: Tenant) => [...tenant.endpoints.values()].find(({ id }) => id === RECEIVER);

/** A merchant's server in miniature. It prints once `isWatched` says so. */
async function startReceiver({ context }: Server, tenantKey: number, isWatched: () => boolean): Promise<HttpServer> {
  async function statusFor(request: IncomingMessage): Promise<number> {
    const body = await text(request);
    if (request.url !== '/webhooks') return 500;
    const tenant = await context.tenantCache.current(tenantKey);
    const now = context.clock.now();
    const secrets = signingSecrets((receiverOf(tenant) ?? tenant).open(), now);
    if (!isSigned(request.headers, body, Object.values(secrets), now)) return 401;
    const event = JSON.parse(body);
    if (isWatched())
      console.log(`\n${paint('green', `✔ verified ${printable(event.type ?? event.event)}`)}\n${printable(body)}\n`);
    return 200;
  }
  const receiver = createServer(async (request, response) =>
    response.writeHead(await statusFor(request).catch(() => 500)).end(),
  );
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  return receiver;
}

/** Payments for the portal to show: some delivered, some failed at an endpoint that was then switched off. */
async function makeHistory(server: Server, caller: Caller, origin: string, events: string[]): Promise<void> {
  const { context } = server;
  const { publisher } = context;
  const broken = {
    id: BROKEN,
    url: `${origin}/old-path`,
    events,
    mode: 'live',
    description: 'Answered 500, and was switched off',
  } as const;
  await importEndpoint(context, caller, broken);
  const pay = (order: number) => {
    const data = {
      id: `ch_demo_${order}`,
      amount: 1990 + (order % 7) * 2500,
      external_id: `order-${order}`,
      metadata: { order_id: String(order) },
    };
    return ['charge.created', order % 5 === 0 ? 'charge.expired' : 'charge.paid'].map((type) => ({
      tenant: TENANT,
      type,
      data,
    }));
  };
  await publisher.report(...pay(10_429), ...pay(10_430));
  await server.idle();
  await updateEndpoint(context, caller, BROKEN, { status: 'INACTIVE' });
  for (const name of SCENARIO_NAMES) await new Sandbox(context, caller.tenant).runScenario(name);
  await publisher.report(...Array.from({ length: 11 }, (_, index) => pay(10_431 + index)).flat());
  await server.idle();
}

function welcome(
  { url, adminUrl }: Server,
  keys: Record<'admin' | 'live' | 'test', string>,
  portalUrl: string,
): string {
  const report = {
    tenant: TENANT,
    type: 'charge.paid',
    data: { id: 'ch_10442', amount: 9990, external_id: 'order-10442' },
  };
  return `
${paint('bold', 'Arauto is running')} at ${url}, with the tenant "${TENANT}".

  Admin key   ${keys.admin}
  Live key    ${keys.live}
  Test key    ${keys.test}
  Portal      ${portalUrl}
  Console     ${adminUrl}/portal/console
  API docs    ${adminUrl}/docs

Report a payment from another terminal, and its webhook shows here. Sending it again answers "duplicate".

${paint('cyan', `curl ${adminUrl}/admin/v1/events -H 'Authorization: Bearer ${keys.admin.replaceAll("'", "'\\''")}' -H 'Content-Type: application/json' -d '${JSON.stringify(report)}'`)}
`;
}

/** Creates the demo tenant, or finds it again, and prints how to use it. */
export async function startDemo(server: Server, [admin = '']: string[]): Promise<HttpServer> {
  const { context } = server;
  const isNew = 'keys' in (await createTenant(context, SYSTEM_ACTOR, { id: TENANT, name: 'Demo Shop' }));
  const key = await keyOfTenant(context, TENANT);
  const caller = fullAccess(key, SYSTEM_ACTOR);
  // Only hashes are stored, so the keys are derived, to be the same at each start.
  const keyFor = async (mode: 'live' | 'test') =>
    (
      await createKey(context, SYSTEM_ACTOR, key, {
        mode,
        key: `ak_${mode}_${sha256(`${mode} ${admin}`).slice(0, 48)}`,
      })
    ).key;
  const keys = { admin, live: await keyFor('live'), test: await keyFor('test') };

  let watched = false;
  const receiver = await startReceiver(server, key, () => watched);
  const origin = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  const url = `${origin}/webhooks`;
  const events = currentNames((await context.tenantCache.current(key)).brand);
  // Its port is new at each start. If it has been deleted, it stays so.
  const isDeleted = (await findEndpoint(context.store.reader, key, RECEIVER))?.status === 'DELETED';
  if (!isDeleted)
    await importEndpoint(context, caller, {
      id: RECEIVER,
      url,
      events,
      mode: 'all',
      description: 'Prints each delivery in the terminal',
    });
  if (!isDeleted) await updateEndpoint(context, caller, RECEIVER, { url });
  if (isNew) {
    const { level } = context.log;
    context.log.level = level === 'info' ? 'warn' : level;
    await makeHistory(server, caller, origin, events);
    context.log.level = level;
  }
  watched = true;
  const owner = present(await context.authenticator.operator(admin), 'The admin key');
  const link = await createPortalLink(context, owner, key, { canManage: true, expiresInSeconds: 86_400 });
  console.log(welcome(server, keys, link.url));
  return receiver;
}
