import { readFileSync } from 'node:fs';
import { columnName } from '#dist/store/sql/table.js';
import { pix as pixTable } from '#dist/store/tables/index.js';
import { ADMIN_KEY, median, TENANTS } from '../harness/rig.js';
import { timed } from '../harness/wire.js';

const PIX_IN_A_CALLBACK = 5000;
const [TENANT] = TENANTS;

/** Gives a function that posts callbacks with that many new Pix, all with one txid. */
async function payerOf(arauto, txid) {
  const { url } = await arauto.call('POST', '/admin/v1/providers', { name: txid });
  let sent = 0;
  return async (count) => {
    for (let left = count; left > 0; left -= PIX_IN_A_CALLBACK) {
      const pix = Array.from({ length: Math.min(left, PIX_IN_A_CALLBACK) }, () => ({
        endToEndId: `E${txid}${String(sent++).padStart(24, '0')}`,
        txid,
        valor: '10.00',
        pagador: { cpf: '00000000191', nome: 'Cliente Exemplo' },
      }));
      await arauto.call('POST', new URL(url).pathname, { pix });
    }
  };
}

async function medianMs(work) {
  const times = [];
  for (let call = 0; call < 100; call++) times.push(await timed(work));
  return median(times);
}

const report = (arauto, type, data) => arauto.call('POST', '/admin/v1/events', { tenant: TENANT, type, data });

/** A static code gives any number of Pix one txid, which a charge may have or not. */
export async function staticCode({ sized, note }, arauto) {
  await report(arauto, 'charge.created', { id: 'ch_static', amount: 1000, pix: { txid: 'charged' } });
  for (const [txid, kind] of [
    ['charged', "a charge's txid"],
    ['free', 'a txid of no charge'],
  ]) {
    const pay = await payerOf(arauto, txid);
    await pay(200);
    note(`A callback after 200 Pix with ${kind}, ms`, await medianMs(() => pay(1)));
    await pay(sized(20_000));
    // Their alerts are still being published, which is not the callback's cost.
    await alertsPublished(arauto);
    note(`A callback after 20,000 Pix with ${kind}, ms`, await medianMs(() => pay(1)));
  }
}

async function alertsPublished(arauto) {
  const feed = (search) => arauto.call('GET', `/v1/webhooks/feed?${search}`, undefined, 'operator');
  while ((await feed(`after=${(await feed('after=now')).nextCursor}&wait=3&limit=1`)).data.length > 0);
}

/** No Pix is alerted about during the measure. */
export const DESK_CONFIG = { alerts: { unmatchedAfterSeconds: 86_400 } };

const residentMb = (pid) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

/** Makes 100 of each stored Pix, which is many times quicker than callbacks would be. */
function multiplyPix(arauto) {
  const columns = pixTable.fields.map(columnName);
  const values = columns.map((name) => ({ id: "id || '-' || n", key: 'key - n * 10000000' })[name] ?? name);
  return arauto.sql(`WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies WHERE n < 99)
    INSERT INTO pix (${columns}) SELECT ${values} FROM copies, pix`);
}

/** Reads all Pix at the desk, while reports go on one after another. */
export async function desk({ sized, note }, arauto) {
  await (await payerOf(arauto, 'desk'))(sized(10_000));
  await arauto.restart(DESK_CONFIG, () => multiplyPix(arauto));
  let reported = 0;
  const pay = () => report(arauto, 'charge.paid', { id: `ch_desk_${reported++}`, amount: 1000 });
  note('A report beside no read, ms', await medianMs(pay));

  for (const [name, path] of [
    ['Reconciliation', 'reconciliation'],
    ['The CSV', 'pix?format=csv'],
  ]) {
    const before = residentMb(arauto.pid());
    let [isDone, slowest, peak] = [false, 0, before];
    const reading = timed(async () => {
      const response = await fetch(`${arauto.url}/admin/v1/${path}`, {
        headers: { authorization: `Bearer ${ADMIN_KEY}` },
      });
      if (!response.ok) throw new Error(await response.text());
      await response.body.pipeTo(new WritableStream());
    }).finally(() => {
      isDone = true;
    });
    while (!isDone) {
      slowest = Math.max(slowest, await timed(pay));
      peak = Math.max(peak, residentMb(arauto.pid()));
    }
    note(`${name} of 1,000,000 Pix, s`, (await reading) / 1000);
    note(`${name}: the slowest report meanwhile, ms`, slowest);
    note(`${name}: growth of the server's memory, MB`, peak - before);
  }
}
