import { expect, it } from 'vitest';
import { IGNORED_CODES } from '../../src/core/vocabulary.js';
import { addProvider, newId, sharedArauto, timelineOf } from '../support/payments.js';

// A code is derived from the wording of a reason, so a reworded reason must still give its code.

const arauto = sharedArauto('sqlite');

const refund = (amount, end_to_end_id?) => ['charge.refunded', { refund: { id: 'r', amount }, end_to_end_id }];
const medRefund = (valor) => ['pix', { devolucoes: [{ id: 'r', valor, status: 'DEVOLVIDO', natureza: 'MED_FRAUDE' }] }];
const medUpdate = (day) => ['med_case.updated', { evidence_count: day, updated_at: `2020-01-0${day}T00:00:00Z` }];

const CASES = [
  ['silent', [['charge.paid', {}, { silent: true }]]],
  ['no_event', [['charge.updated', { revision: 1 }]], 'moonip'],
  ['no_event', [['payout.partially_completed']]],
  ['not_pending', [['charge.paid'], ['charge.expired']]],
  ['not_pending', [['charge.paid'], ['charge.updated', { revision: 1 }]]],
  ['outdated', [['payout.paid'], ['payout.created']]],
  ['outdated', [medUpdate(2), medUpdate(1)]],
  ['outdated', [2, 1].map((revision) => ['charge.updated', { revision }])],
  ['refunded_in_full', [refund(1000), ['charge.paid']]],
  ['pix_returned', [medRefund('10.00'), ['charge.paid', { end_to_end_id: '#' }]]],
  ['other_pix', [['charge.paid', { end_to_end_id: '#' }], refund(100, 'E-other')]],
  ['cash_or_med', [['charge.paid', { end_to_end_id: '#' }], medRefund('1.00'), refund(100, '#')]],
];

it('has a case for each code but the fallback', () => {
  expect([...new Set(CASES.map(([code]) => code)), 'other']).toEqual(IGNORED_CODES);
});

it.each(CASES)('the timeline gives %s for %j', async (code, steps, brand = 'standard') => {
  const [tenant, provider, id] = [await arauto.createTenant({ brand }), await addProvider(arauto), newId('E')];
  for (const [type, data = {}, options] of JSON.parse(JSON.stringify(steps).replaceAll('#', id))) {
    if (type === 'pix') await provider.send({ endToEndId: id, valor: '10.00', ...data });
    else await tenant.publish(type, { id: 'it', amount: 1000, ...data }, options);
  }
  const [{ ignored }] = await timelineOf(arauto, tenant, 'it');
  expect(ignored.at(-1).code).toBe(code);
});
