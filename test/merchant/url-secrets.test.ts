import { expect, it, vi } from 'vitest';
import { Transaction } from '../../src/store/transaction.js';
import { storedText } from '../publishing/stored-text.js';
import { clientOf, ok } from '../support/arauto.js';
import { startReceiver } from '../support/receiver.js';
import { API, withArauto } from './shop.js';
import { moonipAccepts } from './verifiers.js';

withArauto('secrets of a URL', (arauto) => {
  it("keeps signing a webhook_url with the account's secret when an endpoint is added", async () => {
    const shop = await arauto.shop();
    const receiver = await startReceiver();
    await shop.pay({ webhook_url: receiver.url });
    await receiver.received(1);
    await shop.listen();
    await shop.pay({ webhook_url: receiver.url });
    const requests = await receiver.received(2);
    expect(requests.map((request) => moonipAccepts(request, shop.webhookSecret))).toEqual([true, true]);
  });

  it("signs with an endpoint's secret if the account's has never signed", async () => {
    const shop = await arauto.shop();
    const receiver = await startReceiver();
    const first = await shop.listen();
    await shop.pay({ webhook_url: receiver.url });
    await arauto.idle();
    await shop.remove(first);
    const second = await shop.listen();
    await shop.pay({ webhook_url: receiver.url });
    const [one, two] = await receiver.received(2);
    expect([moonipAccepts(one, first.secret), moonipAccepts(two, second.secret)]).toEqual([true, true]);
  });

  it('signs with the new secret what was claimed before a rotation and leaves after its answer', async () => {
    const shop = await arauto.shop();
    const endpoint = await shop.listen();
    await arauto.idle();
    // The commit that claims the delivery is on disk, but its server hears so only after the rotation.
    const { commit } = Transaction.prototype;
    let rotated;
    vi.spyOn(Transaction.prototype, 'commit').mockImplementationOnce(async function () {
      const hints = await commit.call(this);
      rotated = await shop.post(`/endpoints/${endpoint.id}/rotate-secret`);
      return hints;
    });
    await shop.pay();
    const [request] = await endpoint.received(1);
    expect(moonipAccepts(request, rotated.secret)).toBe(true);
  });

  it("stores a webhook_url's password encrypted, and still knows a repeat", async () => {
    const shop = await arauto.shop();
    const receiver = await startReceiver();
    const report = (id, credentials) =>
      shop.publish(
        'charge.paid',
        { id, amount: 1, webhook_url: receiver.url.replace('//', `//${credentials}@`) },
        { idempotencyKey: id },
      );
    for (const [at, credentials] of ['shop:s3cret%40:x', 's3cret-token', 'shop:sealed~0123abcd.s3cret'].entries()) {
      expect((await report(`ch_${at}`, credentials)).outcome).toBe('published');
      expect((await report(`ch_${at}`, credentials)).outcome).toBe('duplicate');
      await arauto.idle();
    }
    const sent = receiver.requests.map(({ headers }) => atob(headers.authorization.slice(6)));
    expect(sent).toEqual(['shop:s3cret@:x', 's3cret-token:', 'shop:sealed~0123abcd.s3cret']);
    expect((await shop.deliveries()).map(({ url }) => url.split(/\/\/|@/)[1])).toEqual(['shop:***', '***', 'shop:***']);
    expect((await storedText(arauto)) + arauto.logs).not.toContain('s3cret');
  });

  it("takes a webhook_url's *** for the password that the payment has, at the same origin", async () => {
    const shop = await arauto.shop();
    const receiver = await startReceiver();
    const urlWith = (password) => receiver.url.replace('//', `//shop:${password}@`);
    await shop.publish('charge.created', { id: 'ch_1', amount: 1, webhook_url: urlWith('s3cret') });
    for (const [id, webhook_url] of [
      ['ch_new', urlWith('***')],
      ['ch_1', 'http://shop:***@127.0.0.1:1/hooks'],
    ]) {
      const { body } = await shop.report('charge.paid', { id, amount: 1, webhook_url });
      expect(body).toMatchObject({ statusCode: 400, message: expect.stringMatching(/data.webhook_url has \*\*\*/) });
    }
    await shop.publish('charge.paid', { id: 'ch_1', webhook_url: urlWith('***') });
    await arauto.idle();
    expect(receiver.requests.map(({ headers }) => atob(headers.authorization.slice(6)))).toEqual(
      Array(2).fill('shop:s3cret'),
    );
  });

  it('masks query values for whoever may only read, wherever the URL shows', async () => {
    const shop = await arauto.shop();
    const receiver = await startReceiver((response, { url }) =>
      response.writeHead(301, { location: `https://shop.example${url}` }).end(`Moved to <a href="${url}">here</a>`),
    );
    const endpoint = await shop.addEndpoint(`${receiver.url}?token=s3cret&a=b`, ['charge.paid']);
    await shop.pay({ metadata: { url: 'https://shop.example/?order=7' } });
    await shop.pay({ webhook_url: `${receiver.url}?key=s3cret` });
    await arauto.idle();
    const { key } = await ok(shop.operate('POST', '/keys', { mode: 'live', canManage: false }));
    const details = (await shop.deliveries()).map(({ id }) => `/deliveries/${id}`);
    for (const path of ['/endpoints', `/endpoints/${endpoint.id}`, '/deliveries', '/events', ...details]) {
      expect((await shop.live('GET', API + path)).text, path).toContain('s3cret');
      const { text } = await clientOf(arauto.url, key)('GET', API + path);
      expect(text, path).not.toContain('s3cret');
      expect(text, path).toMatch(/hooks\?(token=\*\*\*&a|key)=\*\*\*/);
    }
    expect((await clientOf(arauto.url, key)('GET', '/v1/charges/ch_1')).text).toContain('?order=7');
  });
});
