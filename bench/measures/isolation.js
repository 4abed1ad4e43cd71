import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { withContender } from '../contenders/index.js';
import { peakMemoryMb } from '../harness/servers.js';

const HEALTHY = { tenants: ['shop0'], perSecond: 50, count: 100 };
const LARGE = { note: 'x'.repeat(250_000) };

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, at) => work(at)));

/** The tenant that misbehaves. Its calls may be refused: that is one way to bound it. */
async function neighbourOn(arauto) {
  const { keys } = await arauto.call('POST', '/admin/v1/tenants', { id: 'noisy', name: 'noisy', brand: 'standard' });
  const call = async (method, path, body) => {
    const headers = { authorization: `Bearer ${keys.test}` };
    const response = await fetch(arauto.url + path, { method, headers, body: JSON.stringify(body) });
    return response.text();
  };
  async function addEndpoints(count, url) {
    for (let at = 0; at < count; at++)
      await arauto.call('POST', '/v1/webhooks/endpoints', { url, events: ['charge.created'], mode: 'test' }, 'noisy');
  }
  const charge = (metadata) => call('POST', '/v1/sandbox/charges', { amount: 100_000, metadata }).then(JSON.parse);
  return { call, addEndpoints, charge };
}

async function providerPath(arauto) {
  return new URL((await arauto.call('POST', '/admin/v1/providers', { name: 'noisy' })).url).pathname;
}

const post = (url, body) => fetch(url, { method: 'POST', body }).then((response) => response.text(), String);

/** Each sets its scene, and gives the work during which the healthy tenant is measured. */
const INPUTS = {
  async '330 hanging endpoints and a charge of 250 KB'({ rig, noisy }) {
    await noisy.addEndpoints(330, `${rig.origins[1]}/hang`);
    return () => noisy.charge(LARGE);
  },
  async '10 sandbox charges with 14,000 values'({ noisy }) {
    const metadata = Object.fromEntries(Array.from({ length: 14_000 }, (_, at) => [`k${at}`, `${at}`]));
    return () => times(10, () => noisy.charge(metadata));
  },
  async '30 listings at once of 250 KB bodies'({ rig, noisy }) {
    await noisy.addEndpoints(100, `${rig.origins[1]}/hang`);
    await noisy.charge(LARGE);
    return () => times(30, () => noisy.call('GET', '/v1/webhooks/deliveries?limit=100'));
  },
  async '1,300 requests that wait on the feed'({ noisy }) {
    return () => times(1300, () => noisy.call('GET', '/v1/webhooks/feed?after=now&wait=2'));
  },
  async 'Erasing a payment that went to 330 endpoints'({ rig, noisy, arauto }) {
    await noisy.addEndpoints(330, `${rig.origins[1]}/hang`);
    const { id } = await noisy.charge(LARGE);
    return () => arauto.call('POST', '/admin/v1/erasures', { tenant: 'noisy', resourceIds: [id] });
  },
  async '1,375 one-cent refunds of a sandbox charge'({ noisy }) {
    const path = `/v1/sandbox/charges/${(await noisy.charge()).id}`;
    await noisy.call('POST', `${path}/pay`);
    return () =>
      times(5, async () => {
        for (let at = 0; at < 275; at++) await noisy.call('POST', `${path}/refund`, { amount: 1 });
      });
  },
  async 'A callback with 3,000 refunds of one Pix'({ arauto }) {
    const devolucoes = Array.from({ length: 3000 }, (_, at) => ({ id: `r${at}`, valor: '0.01', status: 'DEVOLVIDO' }));
    const pix = [{ endToEndId: `E${'1'.repeat(31)}`, txid: 'many', valor: '100.00', devolucoes }];
    const url = arauto.url + (await providerPath(arauto));
    return () => post(url, JSON.stringify({ pix }));
  },
  async 'A callback of 8 MiB of numbers'({ arauto }) {
    const url = arauto.url + (await providerPath(arauto));
    return () => post(url, `{"other":[${'1,'.repeat(4_190_000)}1]}`);
  },
  async 'No key: 1,500 of /docs/json, 1,000 MiB to no route, 1,100 pipelined'({ arauto }) {
    const body = Buffer.alloc(2 ** 20);
    return async () => {
      const socket = connect(new URL(arauto.url).port, '127.0.0.1').on('error', () => {});
      await once(socket, 'connect');
      socket.end('GET /portal/icon.svg HTTP/1.1\r\nHost: x\r\n\r\n'.repeat(1100));
      await times(20, async () => {
        for (let at = 0; at < 75; at++) await (await fetch(`${arauto.url}/docs/json`)).arrayBuffer();
        for (let at = 0; at < 50; at++) await post(`${arauto.url}/missing`, body);
      });
      socket.destroy();
    };
  },
};

/** A healthy tenant gets 50 payments a second, while a new server meets each input. */
export async function isolation({ rig, contenders, record }) {
  for (const name of contenders.filter((each) => each === 'sqlite' || each === 'postgres')) {
    for (const [title, prepare] of Object.entries(INPUTS)) {
      // The limit on a key's requests would hide the limits behind it.
      const config = { limits: { requestsPerSecond: 100_000 } };
      const measure = async (arauto) => {
        await rig.deliver(arauto, { count: 500 });
        const misbehave = await prepare({ rig, arauto, noisy: await neighbourOn(arauto) });
        let [isDone, worst] = [false, 0];
        const working = sleep(200)
          .then(misbehave)
          .finally(() => {
            isDone = true;
          });
        while (!isDone) worst = Math.max(worst, (await rig.deliver(arauto, HEALTHY)).worst);
        await working;
        record(`${title}: the healthy tenant's worst wait, ms`, name, worst);
        record(`${title}: peak memory, MB`, name, peakMemoryMb(arauto.pid()));
      };
      await withContender(name, rig, measure, config);
    }
  }
}
