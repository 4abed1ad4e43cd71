import { Webhook } from 'standardwebhooks';
import { expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { suiteServer } from '../support/merchants.js';

const arauto = suiteServer();
const KEY = Buffer.alloc(32, 7).toString('base64');

function libraryReads(secret) {
  try {
    return Boolean(new Webhook(secret));
  } catch {
    return false;
  }
}

it.each([
  [`whsec_${KEY}`, true],
  [KEY, true],
  [`whsec_${KEY.replace('=', '')}`, false],
  [`whsec_${KEY}=`, false],
  ['whsec_abcdefghi', false],
])("an import of the secret %s warns unless the specification's library reads it", async (secret, readable) => {
  expect(libraryReads(secret)).toBe(readable);
  const tenant = await arauto.createTenant({ brand: 'standard', webhookSecret: secret });
  const path = `/admin/v1/tenants/${tenant.id}/endpoints`;
  const endpoint = { url: 'https://shop.example/', events: ['charge.paid'], secret };
  const answers = [tenant, await ok(arauto.admin('POST', path, endpoint))];
  for (const _ of ['created', 'updated']) answers.push(await ok(arauto.admin('PUT', `${path}/ep_1`, endpoint)));
  const expected = readable ? undefined : [expect.stringContaining('padded base64')];
  expect(answers.map(({ warnings }) => warnings)).toEqual(Array(4).fill(expected));
});

it.each([
  ['standard', 'order.1', [expect.stringContaining('full stop')]],
  ['standard', 'order_1', undefined],
  ['moonip', 'order.1', undefined],
])('a %s report with the eventId %s is published, with the warnings %j', async (brand, eventId, warnings) => {
  const tenant = await arauto.createTenant({ brand });
  const result = await tenant.publish('charge.paid', { id: 'ch_1', amount: 1 }, { eventId });
  expect([result.events[0].id, result.warnings]).toEqual([eventId, warnings]);
});
