import type { Context } from '../../context.js';
import { createEndpoint, deleteEndpoint, updateEndpoint } from '../../features/endpoints/endpoints.js';
import { previewChange } from '../../features/endpoints/preview.js';
import { type Route, route } from '../route.js';
import { IdParams } from '../schemas/common.js';
import { EndpointCreate } from '../schemas/endpoints.js';
import { EndpointChange, EndpointPreview } from '../schemas/previews.js';

export const previewRoutes = (context: Context): Route[] => [
  route({
    id: 'previewEndpointCreation',
    method: 'POST',
    path: '/v1/webhooks/endpoints/preview',
    access: 'merchant',
    summary: 'See what creating an endpoint would do to queued deliveries',
    body: EndpointCreate,
    answer: EndpointPreview,
    handle: ({ caller, body }) => previewChange(context, caller.tenant, (dry) => createEndpoint(dry, caller, body)),
  }),
  route({
    id: 'previewEndpointChange',
    method: 'POST',
    path: '/v1/webhooks/endpoints/:id/preview',
    access: 'merchant',
    summary: 'See what changing or deleting an endpoint would do to queued deliveries',
    params: IdParams,
    body: EndpointChange,
    answer: EndpointPreview,
    handle: ({ caller, params: { id }, body: { delete: deletes, ...changes } }) =>
      previewChange(context, caller.tenant, (dry) =>
        deletes ? deleteEndpoint(dry, caller, id) : updateEndpoint(dry, caller, id, changes),
      ),
  }),
];
