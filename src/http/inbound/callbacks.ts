import { Type } from '@sinclair/typebox';
import type { Context } from '../../context.js';
import { recordObservations } from '../../features/pix/inbound.js';
import { providerIdOf } from '../../features/pix/providers.js';
import { readCallback } from '../../providers/adapters.js';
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
    async handle({ params, request }) {
      const bytes = (request.body as Buffer | undefined) ?? Buffer.alloc(0);
      const findings = readCallback('pix', bytes, { callbackItems: 10_000, refunds: Infinity });
      const observations = findings.filter(
        (each) => each.kind !== 'unread' && each.kind !== 'notice' && each.kind !== 'payout_ending',
      );
      await recordObservations(context, await providerIdOf(context, params.token), observations);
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
