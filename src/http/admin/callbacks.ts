import type { Context } from '../../context.js';
import { isAllowed } from '../../core/actor.js';
import { dismissCallback, pageOfCallbacks, retryCallback, showCallback } from '../../features/pix/kept-callbacks.js';
import { type Route, route } from '../route.js';
import { IdParams } from '../schemas/common.js';
import { Callback, CallbackDismissal, CallbackPage, CallbackQuery } from '../schemas/providers.js';

const ALL = { access: 'admin', roles: ['finance'], path: '/admin/v1/callbacks' } as const;
const one = (rest = '') => ({ ...ALL, path: `${ALL.path}/:id${rest}`, params: IdParams, answer: Callback }) as const;

export const keptCallbackRoutes = (context: Context): Route[] => [
  route({
    ...ALL,
    id: 'listCallbacks',
    method: 'GET',
    summary: "List providers' callbacks that were kept, newest first",
    query: CallbackQuery,
    answer: CallbackPage,
    handle: ({ query }) => pageOfCallbacks(context, query),
  }),
  route({
    ...one(),
    id: 'getCallback',
    roles: ['finance', 'publisher'],
    method: 'GET',
    summary: 'Read a kept callback. A publisher reads only those that a provider.callback event names',
    handle: ({ params, operator }) =>
      showCallback(context, params.id, { onlyForwarded: !isAllowed(operator.role, ALL.roles) }),
  }),
  route({
    ...one('/retry'),
    id: 'retryCallback',
    method: 'POST',
    summary: 'Read a callback again',
    handle: ({ params, operator }) => retryCallback(context, operator.actor, params.id),
  }),
  route({
    ...one('/dismiss'),
    id: 'dismissCallback',
    method: 'POST',
    summary: 'Settle an unread callback outside Arauto',
    body: CallbackDismissal,
    handle: ({ params, body, operator }) => dismissCallback(context, operator.actor, params.id, body.note),
  }),
];
