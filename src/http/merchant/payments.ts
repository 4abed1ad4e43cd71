import type { Context } from '../../context.js';
import { pageOfMedCases } from '../../features/history/med-cases.js';
import type { ResourceKind } from '../../payments/facts.js';
import { PublicCharge, PublicMedCase, PublicPayout } from '../../payments/schemas.js';
import { readPayment } from '../../publishing/payment-reads.js';
import { type Call, type Route, route } from '../route.js';
import { IdParams } from '../schemas/common.js';
import { MedCasePage, MedCaseQuery } from '../schemas/payments.js';

const READ = { access: 'merchant', method: 'GET', roles: ['support'] } as const;

export function paymentRoutes(context: Context): Route[] {
  const reading =
    <Kind extends ResourceKind>(kind: Kind) =>
    ({ caller, params }: Call<{ id: string }>) =>
      readPayment(context.store.reader, { tenant: caller.tenant, test: caller.onlyTests, kind, id: params.id });
  return [
    route({
      ...READ,
      id: 'getCharge',
      path: '/v1/charges/:id',
      summary: 'Read a charge',
      params: IdParams,
      answer: PublicCharge,
      handle: reading('charge'),
    }),
    route({
      ...READ,
      id: 'getPayout',
      path: '/v1/payouts/:id',
      summary: 'Read a payout',
      params: IdParams,
      answer: PublicPayout,
      handle: reading('payout'),
    }),
    route({
      ...READ,
      id: 'listMedCases',
      path: '/v1/med/cases',
      summary: 'List MED cases, newest first',
      query: MedCaseQuery,
      answer: MedCasePage,
      handle: ({ caller, query: { charge_id, chargeId = charge_id, ...query } }) =>
        pageOfMedCases(context, caller, { ...query, chargeId }),
    }),
    route({
      ...READ,
      id: 'getMedCase',
      path: '/v1/med/cases/:id',
      summary: 'Read a MED case',
      params: IdParams,
      answer: PublicMedCase,
      handle: reading('med_case'),
    }),
  ];
}
