import { createHmac } from 'node:crypto';
import { startReceiver } from '../support/receiver.js';

function isSigned({ headers, body }, secret) {
  const signature = Object.entries(headers).find(([name]) => name.endsWith('-signature'))?.[1] ?? '';
  const [, time, digest] = /^t=(\d+),v1=(\w+)/.exec(signature) ?? [];
  const isFresh = Math.abs(Date.now() / 1000 - Number(time)) <= 300;
  return isFresh && digest === createHmac('sha256', secret).update(`${time}.${body}`).digest('hex');
}

/**
 * A receiver whose `/hooks` verifies with `shop.secret` and whose `/careless` accepts anything.
 * Any other path answers 500. All of them answer with `shop.page`.
 */
export async function startShop() {
  const receiver = await startReceiver((response, request) => {
    const status = { '/hooks': isSigned(request, shop.secret) ? 200 : 401, '/careless': 200 }[request.url] ?? 500;
    if (status === 200) shop.accepted.push(request);
    response.writeHead(status, { 'content-type': 'text/html' }).end(shop.page);
  });
  const shop = { url: new URL(receiver.url).origin, secret: '', page: '', accepted: [] };
  return shop;
}
