// How long the portal takes to draw its lists and its overview for a tenant with a long history.
// npm run bench:portal -- [--deliveries 100000] [--runs 9]
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { launchChromium } from '../test/support/chromium.js';
import { spawnServer } from '../test/support/process.js';
import { ADMIN_KEY, median } from './harness/rig.js';
import { newFolder, removeFolder } from './harness/servers.js';

const TENANT = 'shop';
const BATCH_SIZE = 500;
const PAGE_SIZE = 25;
const FAILS_ONE_IN = 100;
// No retries, so that the server is at rest while the pages are timed.
const CONFIG = { defaultBrand: 'acme', brands: { acme: { dialect: 'moonip', name: 'Acme', retryDelaysSeconds: [] } } };

const { values } = parseArgs({
  options: { deliveries: { type: 'string', default: '100000' }, runs: { type: 'string', default: '9' } },
});
const [deliveries, runs] = ['deliveries', 'runs'].map((flag) => {
  if (!/^[1-9]\d*$/.test(values[flag])) throw new Error(`--${flag} must be a whole number above zero`);
  return Number(values[flag]);
});

/** Each is drawn once `selector` matches exactly `count` elements. The search is for the oldest order. */
const SCREENS = [
  { name: 'Delivery list', path: '/deliveries', selector: 'tbody tr', count: Math.min(deliveries, PAGE_SIZE) },
  {
    name: 'Filtered by status and event',
    path: '/deliveries?status=CANCELLED&eventType=charge.paid',
    selector: 'tbody tr',
    count: Math.min(Math.ceil(deliveries / FAILS_ONE_IN), PAGE_SIZE),
  },
  { name: 'Search by order', path: '/deliveries?q=order-0', selector: 'tbody tr', count: 1 },
  { name: 'Overview of 24 hours', path: '/', selector: '.chart, tbody tr', count: 3 },
  { name: 'Overview of 30 days', path: '/?period=30d', selector: '.chart, tbody tr', count: 3 },
];

async function startReceiver() {
  const receiver = createServer(async (request, response) => {
    const order = Number((await json(request)).data.object.id.slice('ch_'.length));
    response.writeHead(order % FAILS_ONE_IN === 0 ? 500 : 200).end();
  });
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  return receiver;
}

async function call(url, body) {
  const response = await fetch(url, {
    method: body ? 'POST' : 'GET',
    body: JSON.stringify(body),
    headers: { authorization: `Bearer ${ADMIN_KEY}`, 'x-arauto-tenant': TENANT, 'content-type': 'application/json' },
  });
  if (!response.ok) throw new Error(`${url} answered ${await response.text()}`);
  return response.json();
}

/** Sends every delivery for real, and gives a portal link once all have finished. */
async function makeHistory(url, receiverUrl) {
  await call(`${url}/admin/v1/tenants`, { id: TENANT, name: 'Loja Exemplo' });
  await call(`${url}/v1/webhooks/endpoints`, { url: receiverUrl, events: ['charge.paid'] });
  for (let first = 0; first < deliveries; first += BATCH_SIZE) {
    const events = Array.from({ length: Math.min(BATCH_SIZE, deliveries - first) }, (_, index) => ({
      tenant: TENANT,
      type: 'charge.paid',
      data: { id: `ch_${first + index}`, amount: 9990, external_id: `order-${first + index}` },
    }));
    await call(`${url}/admin/v1/events/batch`, { events });
  }
  for (;;) {
    const { DELIVERED, CANCELLED, total } = await call(`${url}/v1/webhooks/stats`);
    if (total !== deliveries) throw new Error(`${total} deliveries were stored instead of ${deliveries}`);
    if (DELIVERED + CANCELLED === total) return (await call(`${url}/admin/v1/tenants/${TENANT}/portal-links`, {})).url;
    await sleep(250);
  }
}

/** From the start of a page load to the first frame that has the screen's data, by the page's own clock. */
async function timeToDraw(page, link, { path, selector, count }) {
  await page.goto('about:blank');
  await page.goto(link.replace('#', `${path}#`), { waitUntil: 'commit' });
  const drawn = await page.waitForFunction(
    ([selector, count]) => document.querySelectorAll(selector).length === count && performance.now(),
    [selector, count],
  );
  return drawn.jsonValue();
}

async function measure(link) {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
    await timeToDraw(page, link, SCREENS[0]);
    console.log(
      `${deliveries.toLocaleString('en')} deliveries on SQLite, ${runs} page loads each with scripts cached.`,
    );
    console.log(`Chromium ${browser.version()}, Node ${process.version}, ${cpus().length} × ${cpus()[0].model}.\n`);
    console.log('| Screen | Median | Slowest |\n| --- | --- | --- |');
    for (const screen of SCREENS) {
      const times = [];
      while (times.length < runs) times.push(Math.round(await timeToDraw(page, link, screen)));
      console.log(`| ${screen.name} | ${median(times)} ms | ${Math.max(...times)} ms |`);
    }
  } finally {
    await browser.close();
  }
}

const folder = newFolder();
const configFile = join(folder, 'config.json');
writeFileSync(configFile, JSON.stringify(CONFIG));
const server = await spawnServer(
  { dataDir: join(folder, 'data') },
  ['--config', configFile, '--allow-http', '--allow-targets', '127.0.0.1/32'],
  { env: { ARAUTO_ADMIN_KEY: ADMIN_KEY } },
);
const receiver = await startReceiver();
try {
  await measure(await makeHistory(server.url, `http://127.0.0.1:${receiver.address().port}/hooks`));
} finally {
  await server.stop();
  receiver.close();
  removeFolder(folder);
}
