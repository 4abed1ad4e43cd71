import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { withContender } from '../contenders/index.js';
import { chargeId, endToEndId } from '../harness/ids.js';
import { ADMIN_KEY, startRig } from '../harness/rig.js';
import { peakMemoryMb } from '../harness/servers.js';

const MIB = 2 ** 20;
const HEALTHY = { tenants: ['shop0'], perSecond: 50, count: 50, connections: 25 };
const LARGE = { note: 'x'.repeat(250_000) };
const CONFIG = {
  // The limit on a key's requests would hide the limits behind it.
  limits: { requestsPerSecond: 100_000 },
  brands: {
    patient: { dialect: 'standard' },
    hasty: { dialect: 'standard', timeoutSeconds: 1, retryDelaysSeconds: Array(20).fill(1) },
  },
};

const listOf = (length, make) => Array.from({ length }, (_, at) => make(at));
const times = (count, work) => Promise.all(listOf(count, work));
const MANY_VALUES = Object.fromEntries(listOf(14_000, (at) => [`k${at}`, `${at}`]));
const refundsOf = (count) => listOf(count, (at) => ({ id: `r${at}`, valor: '0.01', status: 'DEVOLVIDO' }));
const pixOf = (number, more) => ({ endToEndId: endToEndId(number), txid: 'static', valor: '100.00', ...more });

/** Gives the answer's text. Any other status than those expected means that the input did not do what its title says. */
async function request(url, options, expected = [200, 201, 202]) {
  const response = await fetch(url, options);
  const text = await response.text();
  if (!expected.includes(response.status)) throw new Error(`${url} answered ${response.status}: ${text.slice(0, 300)}`);
  return text;
}

/** The tenant that misbehaves, with its test key. */
async function tenantOn(arauto, brand = 'patient') {
  const { keys } = await arauto.call('POST', '/admin/v1/tenants', { id: 'noisy', name: 'noisy', brand });
  const headers = { authorization: `Bearer ${keys.test}` };
  const call = (method, path, body, expected) =>
    request(arauto.url + path, { method, headers, body: JSON.stringify(body) }, expected);
  async function addEndpoints(count, url, settings) {
    const endpoint = { url, events: ['charge.created'], adoptFailing: false, ...settings };
    for (let at = 0; at < count; at++) await call('POST', '/v1/webhooks/endpoints', endpoint);
  }
  const charge = (metadata) => call('POST', '/v1/sandbox/charges', { amount: 100_000, metadata }).then(JSON.parse);
  return { key: keys.test, call, addEndpoints, charge };
}

async function providerOn(arauto, settings) {
  const { pathname } = new URL((await arauto.call('POST', '/admin/v1/providers', { name: 'noisy', ...settings })).url);
  return { pathname, post: (body, expected) => request(arauto.url + pathname, { method: 'POST', body }, expected) };
}

/** The body is made beforehand, so that making it takes no processor time from the server. */
const callback =
  (makeBody) =>
  async ({ arauto }) => {
    const [{ post }, body] = [await providerOn(arauto), Buffer.from(makeBody())];
    return () => post(body);
  };

async function socketTo(arauto, bytes) {
  const socket = connect(new URL(arauto.url).port, '127.0.0.1').on('error', () => {});
  await once(socket, 'connect');
  socket.write(bytes);
  return socket;
}

/** Gives how long after it was due the retry came, which is that row's wait. */
async function retryAfter429(arauto) {
  const arrivals = [];
  const receiver = createServer((_request, response) => {
    response.writeHead(arrivals.push(performance.now()) === 1 ? 429 : 200, { 'retry-after': 1 }).end();
  }).listen(0, '127.0.0.1');
  await once(receiver, 'listening');
  await arauto.addTenant('limited', [`http://127.0.0.1:${receiver.address().port}`]);
  const data = { id: 'ch_1', amount: 1 };
  await arauto.call('POST', '/admin/v1/events', { tenant: 'limited', type: 'charge.paid', data });
  while (arrivals.length < 2) await once(receiver, 'request');
  receiver.close();
  return { lateMs: arrivals[1] - arrivals[0] - 1000 };
}

/** Each sets its scene, and gives the work during which the healthy tenant is measured. */
const INPUTS = {
  async '330 hanging endpoints and a charge of 250 KB'({ arauto, hanging }) {
    const noisy = await tenantOn(arauto);
    await noisy.addEndpoints(330, hanging);
    return () => noisy.charge(LARGE).then(() => sleep(1000));
  },
  async 'One 429 beside 600 hanging endpoints'({ arauto, hanging }) {
    const noisy = await tenantOn(arauto, 'hasty');
    await noisy.addEndpoints(600, hanging);
    return async () => {
      await noisy.charge();
      await sleep(2500);
      return retryAfter429(arauto);
    };
  },
  async '10 sandbox charges with 14,000 values'({ arauto }) {
    const noisy = await tenantOn(arauto);
    return () => times(10, () => noisy.charge(MANY_VALUES));
  },
  async '30 listings and 10 timelines at once, of 250 KB bodies'({ arauto, hanging }) {
    const noisy = await tenantOn(arauto);
    await noisy.addEndpoints(100, hanging);
    const { id } = await noisy.charge(LARGE);
    const timeline = `/v1/sandbox/payments/${id}/timeline`;
    return () => times(40, (at) => noisy.call('GET', at % 4 ? '/v1/webhooks/deliveries?limit=100' : timeline));
  },
  async '1,300 requests that wait on the feed'({ arauto }) {
    const noisy = await tenantOn(arauto);
    return () => times(1300, () => noisy.call('GET', '/v1/webhooks/feed?after=now&wait=2'));
  },
  async 'Erasing a payment that went to 330 endpoints'({ arauto, hanging }) {
    const noisy = await tenantOn(arauto);
    await noisy.addEndpoints(330, hanging);
    const { id } = await noisy.charge(LARGE);
    return () => arauto.call('POST', '/admin/v1/erasures', { tenant: 'noisy', resourceIds: [id] });
  },
  async '30 filters that match none of 50,000 deliveries, and an erasure'({ rig, arauto, hanging }) {
    await tenantOn(arauto);
    const endpoint = { url: hanging, events: ['charge.paid'], paused: true };
    await times(50, () => arauto.call('POST', '/v1/webhooks/endpoints', endpoint, 'noisy'));
    const first = rig.take(1000);
    await rig.send(arauto, { tenants: ['noisy'], first, count: 1000, perRequest: 100 });
    const list = () => arauto.call('GET', '/v1/webhooks/deliveries?eventType=payout.paid', undefined, 'noisy');
    const erase = () => arauto.call('POST', '/admin/v1/erasures', { tenant: 'noisy', resourceIds: [chargeId(first)] });
    return () => Promise.all([times(30, list), erase()]);
  },
  async '1,375 one-cent refunds of a sandbox charge'({ arauto }) {
    const noisy = await tenantOn(arauto);
    const path = `/v1/sandbox/charges/${(await noisy.charge()).id}`;
    await noisy.call('POST', `${path}/pay`);
    return () =>
      times(5, async () => {
        for (let at = 0; at < 275; at++) await noisy.call('POST', `${path}/refund`, { amount: 1 }, [200, 201, 400]);
      });
  },
  async '30 previews at once, of a tenant with 8 MB of filters'({ arauto, hanging }) {
    const noisy = await tenantOn(arauto);
    await noisy.addEndpoints(40, hanging, { filter: { 'metadata.a': listOf(800, (at) => `${at}`.padEnd(240, 'x')) } });
    const endpoint = { url: hanging, events: ['charge.paid'] };
    return () => times(30, () => noisy.call('POST', '/v1/webhooks/endpoints/preview', endpoint));
  },
  async '500 small reports at once about stored charges of 250 KB'({ arauto }) {
    await tenantOn(arauto);
    const report = (type, at, more) => ({
      tenant: 'noisy',
      type,
      data: { id: `ch_${at % 100}`, amount: 100, ...more },
    });
    for (let at = 0; at < 100; at++)
      await arauto.call('POST', '/admin/v1/events', report('charge.paid', at, { metadata: MANY_VALUES }));
    const events = listOf(500, (at) => report('charge.refunded', at, { refund: { id: `r${at}`, amount: 1 } }));
    return () => arauto.call('POST', '/admin/v1/events/batch', { events });
  },
  'A callback with 3,000 refunds of one Pix': callback(() =>
    JSON.stringify({ pix: [pixOf(0, { devolucoes: refundsOf(3000) })] }),
  ),
  'A callback of 10,000 Pix with one txid, in 8 MB': callback(() =>
    JSON.stringify({ pix: listOf(10_000, (at) => pixOf(at, { infoPagador: 'x'.repeat(700) })) }),
  ),
  'A callback of 8 MiB of numbers': callback(() => `{"other":[${'1.0,'.repeat(490_000)}${'1,'.repeat(3_200_000)}1]}`),
  async 'A batch of 8 MB, with 14,000 values in each report'({ arauto }) {
    await tenantOn(arauto);
    const dataOf = (at) => ({ id: `ch_${at}`, amount: 1, metadata: MANY_VALUES });
    const events = listOf(36, (at) => ({ tenant: 'noisy', type: 'charge.paid', data: dataOf(at) }));
    const options = { method: 'POST', headers: { apikey: ADMIN_KEY }, body: Buffer.from(JSON.stringify({ events })) };
    return () => request(`${arauto.url}/admin/v1/events/batch`, options);
  },
  async 'POSTs that declare their largest body and send nothing: 4 of a provider, 128 of a test key'({ arauto }) {
    const [noisy, silent, other] = [await tenantOn(arauto), await providerOn(arauto), await providerOn(arauto)];
    const declare = (path, bytes) =>
      socketTo(arauto, `POST ${path} HTTP/1.1\r\napikey: ${noisy.key}\r\nContent-Length: ${bytes}\r\n\r\n`);
    return async () => {
      const sockets = await times(132, (at) =>
        at < 4 ? declare(silent.pathname, 8 * MIB) : declare('/v1/sandbox/charges', MIB),
      );
      await sleep(500);
      await other.post(JSON.stringify({ pix: [pixOf(0)] }));
      for (const socket of sockets) socket.destroy();
    };
  },
  async 'No key: 1,500 of /docs/json, 1,000 MiB to no route, 1,100 pipelined'({ arauto }) {
    const upload = { method: 'POST', body: Buffer.alloc(MIB) };
    const [asset] = /portal\/assets\/[\w-]+\.js/.exec(await request(`${arauto.url}/portal`));
    return async () => {
      const socket = await socketTo(arauto, `GET /${asset} HTTP/1.1\r\n\r\n`.repeat(1100));
      await times(20, async () => {
        for (let at = 0; at < 75; at++) await (await fetch(`${arauto.url}/docs/json`)).arrayBuffer();
        for (let at = 0; at < 50; at++) await request(`${arauto.url}/missing`, upload, [404]);
      });
      socket.destroy();
    };
  },
  async '5,000 HTTPS origins'({ rig, arauto, secure }) {
    await arauto.addTenant('noisy', []);
    const first = rig.take(secure.origins.length);
    const events = secure.origins.map((origin, at) => {
      const data = { id: chargeId(first + at), amount: 1, webhook_url: `${origin}/ok` };
      return { tenant: 'noisy', type: 'charge.paid', data };
    });
    const delivered = async () => (await arauto.call('GET', '/v1/webhooks/stats', undefined, 'noisy')).DELIVERED;
    return async () => {
      for (let at = 0; at < events.length; at += 500)
        await arauto.call('POST', '/admin/v1/events/batch', { events: events.slice(at, at + 500) });
      while ((await delivered()) !== events.length) await sleep(200);
    };
  },
};

/** The healthy tenant's worst wait, from a moment before `misbehave` starts until it has ended. */
async function worstWaitDuring(rig, arauto, misbehave) {
  let [isDone, worst] = [false, 0];
  const working = sleep(200)
    .then(misbehave)
    .finally(() => {
      isDone = true;
    });
  // Two streams that are half a round apart, so that no stall falls between two rounds.
  const watching = times(2, async (at) => {
    await sleep(at * 500);
    while (!isDone) {
      const round = await rig.deliver(arauto, HEALTHY);
      worst = Math.max(worst, round.worst);
    }
  });
  const [outcome] = await Promise.all([working, watching]);
  return Math.max(worst, outcome?.lateMs ?? 0);
}

/** A healthy tenant gets 100 payments a second, while a new server meets each input. */
export async function isolation({ rig, contenders, record, inputs = '' }) {
  // The noisy tenant's handshakes must not keep the healthy tenant's receiver busy, so they get another process.
  const otherRig = await startRig();
  const secure = await otherRig.overHttps(5000);
  const scene = { rig, secure, hanging: `${rig.origins[1]}/hang` };
  for (const name of contenders.filter((each) => each === 'sqlite' || each === 'postgres')) {
    for (const [title, prepare] of Object.entries(INPUTS).filter(([each]) => each.includes(inputs))) {
      const measure = async (arauto) => {
        await rig.deliver(arauto, { tenants: HEALTHY.tenants, count: 300 });
        const worst = await worstWaitDuring(rig, arauto, await prepare({ ...scene, arauto }));
        record(`${title}: the healthy tenant's worst wait, ms`, name, worst);
        record(`${title}: peak memory, MB`, name, peakMemoryMb(arauto.pid()));
      };
      await withContender(name, { ...rig, env: secure.env, tenants: HEALTHY.tenants }, measure, CONFIG);
    }
  }
  otherRig.stop();
}
