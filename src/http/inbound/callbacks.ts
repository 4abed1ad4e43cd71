import { Type } from '@sinclair/typebox';
import type { Context } from '../../context.js';
import { receiveCallback } from '../../features/pix/inbound.js';
import { providerIdOf } from '../../features/pix/providers.js';
import { type Route, route } from '../route.js';
import { Ok } from '../schemas/common.js';

const path = '/v1/webhooks/inbound/:token';
const shared = {
  path,
  aliases: [`${path}/pix`],
  access: 'open',
  params: Type.Object({ token: Type.String() }),
  answer: Ok,
} as const;

const PixCallback = Type.Object(
  { pix: Type.Optional(Type.Unknown({ description: "A list of the Pix API's `Pix` objects, or one of them." })) },
  { title: 'PixCallback' },
);

export const callbackRoutes = (context: Context): Route[] => [
  route({
    ...shared,
    id: 'receivePixCallback',
    method: 'POST',
    summary: "Take a Pix provider's callback, with or without /pix appended",
    body: PixCallback,
    ownCheck: true,
    // A payer's message in Latin-1 must not cost a payment.
    lenientText: true,
    admit: ({ token }) => providerIdOf(context, token),
    sizeLimit: 'batchBytes',
    async handle({ params, body }) {
      await receiveCallback(context, await providerIdOf(context, params.token), body);
      return { status: 'ok' };
    },
  }),
  route({
    ...shared,
    id: 'checkPixCallbackUrl',
    method: 'GET',
    summary: 'Answer a provider that tries the URL',
    handle: ({ params }) => providerIdOf(context, params.token).then(() => ({ status: 'ok' })),
  }),
];
