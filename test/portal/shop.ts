import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

function isSigned(headers, body, secret) {
  const signature = Object.entries(headers).find(([name]) => name.endsWith('-signature'))?.[1] ?? '';
  const [, time, digest] = /^t=(\d+),v1=(\w+)/.exec(signature) ?? [];
  const isFresh = Math.abs(Date.now() / 1000 - Number(time)) <= 300;
  return isFresh && digest === createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
}

/**
 * A merchant's server, for one test. `/hooks` verifies with `shop.secret`, `/careless` accepts anything,
 * and any other path answers 500. All of them answer with `shop.page`.
 */
export async function startShop() {
  const shop = { url: '', secret: '', page: '', accepted: [] };
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    const body = await text(request);
    const status = { '/hooks': isSigned(headers, body, shop.secret) ? 200 : 401, '/careless': 200 }[url] ?? 500;
    if (status === 200) shop.accepted.push({ headers, body });
    response.writeHead(status, { 'content-type': 'text/html' }).end(shop.page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  shop.url = `http://127.0.0.1:${server.address().port}`;
  return shop;
}
