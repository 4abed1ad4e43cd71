import type { FastifyReply } from 'fastify';
import type { Context } from '../context.js';
import { roleForbidden } from '../core/errors.js';
import {
  type JobOptions,
  type JobPlan,
  merchantRequester,
  operatorRequester,
  ReplayJobs,
  type Requester,
} from '../features/history/replay-jobs/jobs.js';
import { endpointRecovery, merchantReplay, operatorReplay } from '../features/history/replay-jobs/plans.js';
import { keyOfTenant } from '../features/tenants/tenants.js';
import { type Call, type Route, route } from './route.js';
import { IdParams } from './schemas/common.js';
import * as schemas from './schemas/replays.js';

/** The merchant and the operator follow and stop their jobs in the same way. */
const MERCHANTS = { access: 'merchant', path: '/v1/webhooks/replays', roles: ['support'] } as const;
const OPERATORS = { access: 'admin', path: '/admin/v1/replays', roles: ['support'] } as const;

/** A misspelt filter or `dryRun` would send far more than was meant, so a merchant's unknown fields are refused too. */
const START = {
  method: 'POST',
  unknownFields: 'refuse',
  status: 202,
  answer: schemas.ReplayJob,
  repeatAnswer: schemas.ReplayDryRun,
} as const;

export function replayRoutes(context: Context): Route[] {
  const jobs = new ReplayJobs(context);

  function start(reply: FastifyReply, requester: Requester, plan: JobPlan, options: JobOptions) {
    if (options.dryRun) reply.code(200);
    return jobs.start(requester, plan, options);
  }

  const following = (
    side: typeof MERCHANTS | typeof OPERATORS,
    name: string,
    requesterOf: (call: Call) => Requester,
  ) => [
    route({
      ...side,
      id: `list${name}s`,
      method: 'GET',
      summary: 'List the 50 newest replay jobs',
      answer: schemas.ReplayJobList,
      handle: async (call) => ({ data: await jobs.list(requesterOf(call)) }),
    }),
    route({
      ...side,
      id: `get${name}`,
      method: 'GET',
      path: `${side.path}/:id`,
      summary: "Read a replay job's progress",
      params: IdParams,
      answer: schemas.ReplayJob,
      handle: (call) => jobs.read(requesterOf(call), call.params.id),
    }),
    route({
      ...side,
      id: `stop${name}`,
      method: 'DELETE',
      path: `${side.path}/:id`,
      summary: 'Stop a replay job. What it has queued still goes out',
      params: IdParams,
      answer: schemas.ReplayJob,
      handle: (call) => jobs.stop(requesterOf(call), call.params.id),
    }),
  ];

  return [
    route({
      ...MERCHANTS,
      ...START,
      id: 'startReplay',
      summary: 'Replay all deliveries that match, in the background',
      body: schemas.ReplayCreate,
      handle: ({ caller, reply, body: { dryRun, idempotencyKey, ...filter } }) =>
        start(reply, merchantRequester(caller), merchantReplay(context, caller, filter), { dryRun, idempotencyKey }),
    }),
    ...following(MERCHANTS, 'Replay', ({ caller }) => merchantRequester(caller)),
    route({
      ...START,
      id: 'recoverEndpoint',
      access: 'merchant',
      path: '/v1/webhooks/endpoints/:id/recover',
      summary: 'Queue the events that an endpoint takes and has not got, as a replay job',
      params: IdParams,
      body: schemas.Recovery,
      async handle({ caller, reply, params, body: { dryRun, idempotencyKey, ...period } }) {
        const plan = await endpointRecovery(context, caller, params.id, period);
        return start(reply, merchantRequester(caller), plan, { dryRun, idempotencyKey });
      },
    }),
    route({
      ...OPERATORS,
      ...START,
      id: 'startOperatorReplay',
      summary: 'Replay the deliveries of all tenants that match, in the background',
      body: schemas.OperatorReplayCreate,
      async handle({ operator: { role, actor }, reply, body: { dryRun, idempotencyKey, tenant, ...filter } }) {
        if (role !== 'owner' && filter.status === 'DELIVERED' && tenant === undefined)
          throw roleForbidden(role, 'replay DELIVERED deliveries without naming a tenant');
        const plan = operatorReplay(context, {
          ...filter,
          tenant: tenant === undefined ? undefined : await keyOfTenant(context, tenant),
        });
        return start(reply, operatorRequester(actor), plan, { dryRun, idempotencyKey });
      },
    }),
    ...following(OPERATORS, 'OperatorReplay', ({ operator }) => operatorRequester(operator.actor)),
  ];
}
