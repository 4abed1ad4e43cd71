import type { Context } from '../../context.js';
import { noteGoodTest } from '../../features/alerts/lane-health.js';
import { Diagnostics } from '../../features/endpoints/diagnostics.js';
import {
  createEndpoint,
  deleteEndpoint,
  listEndpoints,
  readEndpoint,
  rotateEndpointSecret,
  updateEndpoint,
} from '../../features/endpoints/endpoints.js';
import { type Route, route } from '../route.js';
import { IdParams } from '../schemas/common.js';
import * as schemas from '../schemas/endpoints.js';
import { previewRoutes } from './previews.js';

const ALL = { access: 'merchant', path: '/v1/webhooks/endpoints' } as const;
const one = (rest = '') => ({ access: 'merchant', path: `${ALL.path}/:id${rest}`, params: IdParams }) as const;

export function endpointRoutes(context: Context): Route[] {
  const diagnostics = new Diagnostics(context);
  return [
    ...previewRoutes(context),
    route({
      ...ALL,
      id: 'createEndpoint',
      method: 'POST',
      summary: 'Create an endpoint',
      body: schemas.EndpointCreate,
      status: 201,
      answer: schemas.CreatedEndpoint,
      handle: ({ caller, body }) => createEndpoint(context, caller, body),
    }),
    route({
      ...ALL,
      id: 'listEndpoints',
      roles: ['support'],
      method: 'GET',
      summary: 'List endpoints, oldest first',
      query: schemas.EndpointQuery,
      answer: schemas.EndpointList,
      handle: async ({ caller, query }) => ({
        ...(await listEndpoints(context, caller, query.cursor)),
        access: { canManage: caller.canManage },
        httpsOnly: context.guard.httpsOnly,
      }),
    }),
    route({
      ...one(),
      id: 'getEndpoint',
      roles: ['support'],
      method: 'GET',
      summary: 'Read an endpoint',
      answer: schemas.Endpoint,
      handle: ({ caller, params }) => readEndpoint(context, caller, params.id),
    }),
    route({
      ...one(),
      id: 'updateEndpoint',
      method: 'PATCH',
      summary: 'Change an endpoint. Its queued deliveries follow',
      body: schemas.EndpointUpdate,
      answer: schemas.Endpoint,
      handle: ({ caller, params, body }) => updateEndpoint(context, caller, params.id, body),
    }),
    route({
      ...one(),
      id: 'deleteEndpoint',
      method: 'DELETE',
      summary: 'Delete an endpoint. Its history stays',
      answer: schemas.DeletedEndpoint,
      handle: ({ caller, params }) => deleteEndpoint(context, caller, params.id),
    }),
    route({
      ...one('/rotate-secret'),
      id: 'rotateEndpointSecret',
      method: 'POST',
      summary: "Replace an endpoint's secret",
      body: schemas.SecretRotation,
      answer: schemas.RotatedSecret,
      handle: ({ caller, params, body }) => rotateEndpointSecret(context, caller, params.id, body.graceSeconds),
    }),
    route({
      ...one('/test'),
      id: 'testEndpoint',
      method: 'POST',
      summary: 'Send a sample delivery, which is not stored',
      body: schemas.TestRequest,
      answer: schemas.TestResult,
      async handle({ caller, params, body }) {
        const result = await diagnostics.test(caller, params.id, body.type);
        if (result.success) await noteGoodTest(context, caller.tenant, params.id);
        return result;
      },
    }),
    route({
      ...one('/check'),
      id: 'checkEndpoint',
      method: 'POST',
      summary: 'Try the receiver against the production checklist',
      answer: schemas.CheckResult,
      handle: ({ caller, params }) => diagnostics.check(caller, params.id),
    }),
  ];
}
