import { Readable } from 'node:stream';
import type { Context } from '../../context.js';
import { pixCsv } from '../../features/pix/csv.js';
import { decide } from '../../features/pix/desk.js';
import { allPix, pageOfPix, readPix } from '../../features/pix/listing.js';
import { reconcile } from '../../features/pix/reconciliation.js';
import { Download, type Route, route } from '../route.js';
import * as schemas from '../schemas/pix.js';

const decision = (action: string) =>
  ({
    access: 'admin',
    roles: ['finance'],
    method: 'POST',
    path: `/admin/v1/pix/:endToEndId/${action}`,
    params: schemas.PixParams,
    answer: schemas.Pix,
  }) as const;

export const deskRoutes = (context: Context): Route[] => [
  route({
    id: 'searchPix',
    access: 'admin',
    roles: ['support'],
    method: 'GET',
    path: '/admin/v1/pix',
    summary: 'List the Pix of all providers, newest first',
    query: schemas.PixQuery,
    answer: schemas.PixPage,
    download: 'text/csv',
    handle: async ({ query }) =>
      query.format === 'csv'
        ? new Download('pix.csv', Readable.from(pixCsv(await allPix(context, query)), { objectMode: false }))
        : pageOfPix(context, query),
  }),
  route({
    id: 'getPix',
    access: 'admin',
    roles: ['support'],
    method: 'GET',
    path: '/admin/v1/pix/:endToEndId',
    summary: 'Read a Pix',
    params: schemas.PixParams,
    answer: schemas.Pix,
    handle: ({ params }) => readPix(context, params.endToEndId),
  }),
  route({
    ...decision('accept'),
    id: 'acceptPix',
    summary: 'Make a Pix the one that pays a charge',
    body: schemas.PixAcceptance,
    handle: ({ operator, params, body }) => decide(context, operator.actor, 'accept', params.endToEndId, body),
  }),
  route({
    ...decision('dismiss'),
    id: 'dismissPix',
    summary: 'Close a Pix that was settled outside Arauto',
    body: schemas.PixNote,
    handle: ({ operator, params, body }) => decide(context, operator.actor, 'dismiss', params.endToEndId, body),
  }),
  route({
    ...decision('reopen'),
    id: 'reopenPix',
    summary: 'Undo the dismissal of a Pix',
    body: schemas.PixNote,
    handle: ({ operator, params, body }) => decide(context, operator.actor, 'reopen', params.endToEndId, body),
  }),
  route({
    id: 'getReconciliation',
    access: 'admin',
    roles: ['finance'],
    method: 'GET',
    path: '/admin/v1/reconciliation',
    summary: 'Say where every cent of the Pix of a period is',
    query: schemas.ReconciliationQuery,
    answer: schemas.Reconciliation,
    handle: ({ query }) => reconcile(context, query),
  }),
];
