import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { merchantWithReceiver, suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';

const METADATA = '{"zz":1,"10":2,"2":[{"b":1,"7":{"1":1.0,"0":0}}]}';

onBothDatabases("the order of metadata's keys", (database) => {
  const arauto = suiteServer({ database });

  it.each([
    ['moonip', 'charge.created'],
    ['standard', 'charge.created'],
    ['moonip', 'kyc.approved'],
  ])('is kept wherever a %s %s shows', async (brand, type) => {
    const { id, live, receiver, lastDelivery } = await merchantWithReceiver(arauto, { brand });
    const report = `{"tenant":"${id}","type":"${type}","data":{"id":"ch_1","amount":1,"metadata":${METADATA}}}`;
    await ok(arauto.admin('POST', '/admin/v1/events', report));
    const delivery = await lastDelivery();
    const paths = ['deliveries', `deliveries/${delivery.id}`, 'events', 'feed'].map((path) => `/v1/webhooks/${path}`);
    const answers = paths.map((path) => live('GET', path));
    if (type === 'charge.created')
      answers.push(live('GET', '/v1/charges/ch_1'), arauto.admin('GET', `/admin/v1/tenants/${id}/timeline?q=ch_1`));
    for (const { text } of await Promise.all(answers)) expect(text).toContain(METADATA);
    expect(receiver.requests[0].body).toContain(METADATA);
  });
});
