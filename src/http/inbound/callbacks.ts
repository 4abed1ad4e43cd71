import { Type } from '@sinclair/typebox';
import type { Context } from '../../context.js';
import { receiveCallback } from '../../features/pix/callbacks.js';
import { providerOfUrl } from '../../features/pix/providers.js';
import { type Route, route } from '../route.js';
import { Ok } from '../schemas/common.js';

const path = '/v1/webhooks/inbound/:token';
const shared = {
  path,
  // Providers append /pix, /rec or /cobr, some after a slash of their own.
  aliases: [`${path}/*`],
  access: 'open',
  params: Type.Object({ token: Type.String() }),
  answer: Ok,
} as const;

const PixCallback = Type.Object(
  { pix: Type.Optional(Type.Unknown({ description: "A list of the Pix API's `Pix` objects, or one of them." })) },
  { title: 'PixCallback', description: "For the kind `pix`. Any other kind takes its provider's own format." },
);

export const callbackRoutes = (context: Context): Route[] => [
  route({
    ...shared,
    id: 'receivePixCallback',
    method: 'POST',
    summary: "Take a provider's callback",
    body: PixCallback,
    rawBody: true,
    admit: async ({ token }) => (await providerOfUrl(context, token)).id,
    sizeLimit: 'batchBytes',
    async handle({ params, request: { body, headers } }) {
      const bytes = Buffer.isBuffer(body) ? body : Buffer.alloc(0);
      // It is read again, since the provider may have been revoked while a slow body was arriving.
      await receiveCallback(context, await providerOfUrl(context, params.token), { bytes, headers });
      return { status: 'ok' };
    },
  }),
  route({
    ...shared,
    id: 'checkPixCallbackUrl',
    method: 'GET',
    summary: 'Answer a provider that tries the URL',
    handle: ({ params }) => providerOfUrl(context, params.token).then(() => ({ status: 'ok' })),
  }),
];
