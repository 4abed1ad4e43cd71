import { Webhook } from 'standardwebhooks';
import { expect, it, onTestFinished } from 'vitest';
import { ALERT_TYPES } from '../../src/config/alert-types.js';
import { ADMIN_KEY, clientOf, ok, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { addProvider, typesOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const config = { brands: { brief: { dialect: 'moonip', retryDelaysSeconds: [] } } };

onBothDatabases('alerts', (database) => {
  /** A server whose operator subscribes to every alert. `alertsAfter` lets time pass, and gives the new ones. */
  async function startWatched(answer) {
    const [arauto, pager] = await Promise.all([
      startArauto({ database, config, clock: new TestClock() }),
      startReceiver(answer),
    ]);
    onTestFinished(() => arauto.stop());
    const operator = clientOf(arauto.url, ADMIN_KEY, { 'x-arauto-tenant': 'operator' });
    const { secret } = await ok(
      operator('POST', '/v1/webhooks/endpoints', { url: pager.url, events: [...ALERT_TYPES.keys()] }),
    );
    async function alertsAfter(...steps) {
      for (const ms of steps) await arauto.advance(ms);
      return pager.requests.splice(0).map(({ body, headers }) => new Webhook(secret).verify(body, headers));
    }
    return { arauto, operator, alertsAfter };
  }

  it('tell once that an endpoint fails, and once that it has recovered', async () => {
    const [{ arauto, alertsAfter }, receiver] = await Promise.all([startWatched(), startReceiver(500)]);
    const tenant = await arauto.createTenant();
    const endpoint = await tenant.addEndpoint(`${receiver.url.replace('//', '//shop:secret@')}?token=secret`, [
      'charge.paid',
    ]);
    await tenant.publish('charge.paid', { id: 'ch_1', amount: 1 });
    expect(await alertsAfter(2200, 4400, 8800, 1000)).toEqual([]);
    const failing = await alertsAfter(17_000, 1000);
    const data = { tenant: tenant.id, endpointId: endpoint.id };
    expect(failing).toMatchObject([{ type: 'endpoint.failing', data: { ...data, failures: 5 } }]);
    expect(JSON.stringify(failing)).not.toContain('secret');
    expect(await alertsAfter(36_000, 1000)).toEqual([]);
    receiver.answer = 200;
    expect(await alertsAfter(71_000, 1000, 1000)).toMatchObject([{ type: 'endpoint.recovered', data }]);
  });

  it('sum up exhausted deliveries', async () => {
    const [{ arauto, alertsAfter }, receiver] = await Promise.all([startWatched(), startReceiver(500)]);
    const tenant = await arauto.createTenant({ brand: 'brief' });
    const exhaust = (count) =>
      Promise.all(
        Array.from({ length: count }, () =>
          tenant.publish('charge.paid', { id: crypto.randomUUID(), amount: 1, webhook_url: `${receiver.url}?payer=1` }),
        ),
      );
    const summed = (count) => ({
      type: 'delivery.exhausted',
      data: { tenant: tenant.id, url: new URL(receiver.url).origin, count },
    });
    await exhaust(12);
    expect((await alertsAfter(1000)).filter(({ type }) => type !== 'endpoint.failing')).toMatchObject([summed(12)]);
    for (const count of [2, 3]) {
      await exhaust(count);
      expect(await alertsAfter(1000)).toEqual([]);
    }
    expect(await alertsAfter(60_000, 61_000)).toMatchObject([summed(5)]);
  });

  it('tell once of a Pix that is unmatched or held, without its payer', async () => {
    const { arauto, alertsAfter } = await startWatched();
    const [tenant, provider] = await Promise.all([arauto.createTenant(), addProvider(arauto)]);
    const pix = (txid) => ({ endToEndId: `E${txid}`, txid, valor: '1.00', pagador: { cpf: '12345678909' } });
    const data = { provider: provider.id, endToEndId: 'Elate', txid: 'late', amount: 100 };
    await provider.send(pix('late'), pix('prompt'));
    await tenant.publish('charge.created', { id: 'ch_0', amount: 100, pix: { txid: 'prompt' } });
    expect((await alertsAfter(3000)).map((alert) => [alert.type, alert.data])).toEqual([
      ['payment.changed', expect.objectContaining({ type: 'charge.paid', source: 'provider' })],
      ['pix.unmatched', data],
    ]);
    await provider.send(pix('late'));
    expect(await alertsAfter(61_000, 61_000)).toEqual([]);
    await tenant.publish('charge.created', { id: 'ch_1', amount: 200, pix: { txid: 'late' } });
    expect((await alertsAfter(1000)).map((alert) => [alert.type, alert.data])).toEqual([
      ['pix.held', { ...data, tenant: tenant.id, chargeId: 'ch_1', reason: 'wrong_amount' }],
    ]);
    await provider.send({ ...pix('late'), devolucoes: { id: 'r', valor: '1.00', status: 'DEVOLVIDO' } });
    expect(await alertsAfter(61_000)).toEqual([]);
  });

  it('raise none about their own failure', async () => {
    const { arauto, operator } = await startWatched(500);
    await (await addProvider(arauto)).send({ endToEndId: 'E1', valor: '1.00' });
    for (let day = 0; day < 12; day++) await arauto.advance(100_000_000);
    expect((await ok(operator('GET', '/v1/webhooks/deliveries'))).data).toMatchObject([
      { exhausted: true, attempts: 10 },
    ]);
    expect(await typesOf(operator)).toEqual(['pix.unmatched']);
  });
});
