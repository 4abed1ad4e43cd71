import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { SCENARIO_NAMES } from '../../core/vocabulary.js';
import { sandboxTimeline } from '../../features/history/sandbox-timeline.js';
import { Sandbox } from '../../features/sandbox/sandbox.js';
import { SCENARIOS } from '../../features/sandbox/stories.js';
import { PublicCharge, PublicMedCase, PublicPayout } from '../../payments/schemas.js';
import { type Route, route } from '../route.js';
import { IdParams } from '../schemas/common.js';
import * as schemas from '../schemas/payments.js';

const at = (path: string) => ({ access: 'sandbox', method: 'POST', path: `/v1/sandbox${path}` }) as const;
const ofCharge = (action: string) => ({ ...at(`/charges/:id/${action}`), id: `${action}TestCharge`, params: IdParams });

const ENDINGS = [
  ['pay', 'charge.paid', 'Pay a test charge'],
  ['expire', 'charge.expired', 'Expire a pending test charge'],
  ['fail', 'charge.failed', 'Fail a pending test charge'],
] as const;

export function sandboxRoutes(context: Context): Route[] {
  const sandboxOf = ({ tenant }: Caller) => new Sandbox(context, tenant);
  return [
    route({
      ...at('/charges'),
      id: 'createTestCharge',
      summary: 'Create a test charge, with a BR Code that cannot be paid if it is a Pix',
      body: schemas.SandboxCharge,
      sizeLimit: 'reportBytes',
      status: 201,
      answer: PublicCharge,
      handle: ({ caller, body }) => sandboxOf(caller).createCharge(body),
    }),
    ...ENDINGS.map(([action, type, summary]) =>
      route({
        ...ofCharge(action),
        summary,
        answer: PublicCharge,
        handle: ({ caller, params }) => sandboxOf(caller).endCharge(params.id, type),
      }),
    ),
    route({
      ...ofCharge('refund'),
      summary: 'Refund a paid test charge, in part or in full',
      body: schemas.SandboxRefund,
      sizeLimit: 'reportBytes',
      answer: PublicCharge,
      handle: ({ caller, params, body }) => sandboxOf(caller).refundCharge(params.id, body),
    }),
    route({
      ...ofCharge('dispute'),
      summary: 'Open a MED case on a paid test charge',
      body: schemas.SandboxDispute,
      sizeLimit: 'reportBytes',
      answer: PublicMedCase,
      handle: ({ caller, params, body }) => sandboxOf(caller).disputeCharge(params.id, body),
    }),
    route({
      ...at('/disputes/:id/close'),
      id: 'closeTestDispute',
      summary: 'Close a test MED case, or correct its outcome',
      params: IdParams,
      body: schemas.SandboxDisputeClosing,
      answer: PublicMedCase,
      handle: ({ caller, params, body }) => sandboxOf(caller).closeDispute(params.id, body.outcome),
    }),
    route({
      ...at('/events'),
      id: 'triggerTestEvent',
      summary: 'Make any event of the catalog, with the events that lead up to it',
      body: schemas.SandboxEvent,
      answer: schemas.SandboxEventRun,
      handle: ({ caller, body }) => sandboxOf(caller).trigger(body.type, body.amount),
    }),
    route({
      ...at('/payouts'),
      id: 'simulatePayout',
      summary: 'Simulate a payout to its end',
      body: schemas.SandboxPayout,
      status: 201,
      answer: PublicPayout,
      handle: ({ caller, body }) => sandboxOf(caller).simulatePayout(body),
    }),
    route({
      ...at('/payments/:id/timeline'),
      id: 'getTestTimeline',
      method: 'GET',
      summary: "See which of a test payment's events were delivered, and why the others were not",
      params: IdParams,
      answer: schemas.SandboxTimeline,
      handle: async ({ caller, params }) => ({ data: await sandboxTimeline(context, caller, params.id) }),
    }),
    route({
      ...at('/scenarios'),
      id: 'listScenarios',
      method: 'GET',
      summary: 'List the scenarios',
      answer: schemas.ScenarioList,
      handle: () => ({ data: SCENARIO_NAMES.map((name) => ({ name, description: SCENARIOS[name].description })) }),
    }),
    route({
      ...at('/scenarios/:name'),
      id: 'runScenario',
      summary: 'Play a story that catches receivers out',
      params: schemas.ScenarioParams,
      body: schemas.ScenarioRequest,
      answer: schemas.ScenarioRun,
      handle: ({ caller, params, body }) => sandboxOf(caller).runScenario(params.name, body.amount),
    }),
  ];
}
