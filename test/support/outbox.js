import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { until } from './load.js';
import { query } from './postgres-server.js';
import { runArauto, spawnArauto } from './process.js';

export const INSERT = 'INSERT INTO arauto_outbox (report) VALUES ($1)';
const WRITERS = 4;

export async function createOutbox(sourceUrl) {
  await query(sourceUrl, (await runArauto(['relay', '--print-schema'])).stdout);
}

export const spawnRelay = ({ sourceUrl, url, adminKey }) =>
  spawnArauto(['relay', '--source-url', sourceUrl, '--url', url], { env: { ARAUTO_ADMIN_KEY: adminKey } });

export const countWaiting = async (sourceUrl) =>
  (await query(sourceUrl, 'SELECT count(*)::int FROM arauto_outbox WHERE error IS NULL'))[0].count;

/** A gateway's backend. Some of its transactions commit after later ones, and some roll back. */
async function keepWriting({ sourceUrl, tenant }, committed, isRunning) {
  const client = new pg.Client(sourceUrl);
  await client.connect();
  while (isRunning()) {
    const id = crypto.randomUUID();
    // Arauto has no state by which to recognise a repeat of a passed-on type such as kyc.approved.
    const type = randomInt(2) === 0 ? 'charge.paid' : 'kyc.approved';
    await client.query('BEGIN');
    await client.query(INSERT, [{ tenant, type, data: { id, amount: 1990 } }]);
    await sleep(randomInt(10) === 0 ? 300 : 5);
    const commits = randomInt(10) > 0;
    await client.query(commits ? 'COMMIT' : 'ROLLBACK');
    if (commits) committed.push(id);
  }
  await client.end();
}

/** The `data.id` of each event in a `standard` tenant's feed. */
async function publishedIds({ url, adminKey, tenant }, after = '') {
  const headers = { authorization: `Bearer ${adminKey}`, 'x-arauto-tenant': tenant };
  const { data, nextCursor } = await (await fetch(`${url}/v1/webhooks/feed?after=${after}`, { headers })).json();
  if (data.length === 0) return [];
  const later = await publishedIds({ url, adminKey, tenant }, nextCursor);
  return [...data.map(({ payload }) => payload.data.id), ...later];
}

/** Runs two relays under load, and kills them in turn. Gives the ids that were committed, and those published. */
export async function killRelays(setting, kills) {
  const relays = [spawnRelay(setting), spawnRelay(setting)];
  const committed = [];
  let isRunning = true;
  const writers = Array.from({ length: WRITERS }, () => keepWriting(setting, committed, () => isRunning));
  try {
    for (let killed = 0; killed < kills; killed++) {
      const at = killed % relays.length;
      await relays[at].line(/"relaying"/);
      await sleep(randomInt(300));
      await relays[at].stop('SIGKILL');
      relays[at] = spawnRelay(setting);
    }
    isRunning = false;
    await Promise.all(writers);
    await until(async () => (await countWaiting(setting.sourceUrl)) === 0);
    return { committed, published: await publishedIds(setting) };
  } finally {
    isRunning = false;
    await Promise.all([...writers, ...relays.map((relay) => relay.stop('SIGKILL'))]);
  }
}
