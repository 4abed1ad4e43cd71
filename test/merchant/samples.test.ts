import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { merchantWithReceiver, suiteServer } from '../support/merchants.js';

const arauto = suiteServer({ config: { eventTypes: { 'invoice.paid': 'An invoice was paid' } } });

/** Each value in a body that a shop could look an order up by. */
const idsIn = (value, isId = false) =>
  typeof value === 'object'
    ? Object.entries(value ?? {}).flatMap(([key, member]) => idsIn(member, isId || /^id$|_id$|Id$|metadata/.test(key)))
    : [value].filter(() => isId && value !== true);

it.each(['moonip', 'moneyfly', 'standard'])('no two tests of a %s endpoint share an id', async (brand) => {
  const { live, endpoint, receiver } = await merchantWithReceiver(arauto, { brand });
  for (const type of endpoint.events) {
    for (const _ of [1, 2]) await ok(live('POST', `/v1/webhooks/endpoints/${endpoint.id}/test`, { type }));
    const [first, second] = receiver.requests.splice(0).map(({ json }) => idsIn(json));
    expect(first.length, type).toBeGreaterThan(0);
    expect(first.filter((id) => second.includes(id))).toEqual([]);
  }
});
