import staticFiles from '@fastify/static';
import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance, FastifyReply } from 'fastify';
import type { Config } from '../config/config.js';
import { PORTAL_FOLDER } from '../core/installation.js';
import { openApiDocument } from './openapi.js';
import type { Route } from './route.js';

function securityHeaders(frameAncestors: string[], extra = ''): Record<string, string> {
  const policy = `default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'${extra}`;
  return {
    'content-security-policy': `${policy}; frame-ancestors ${frameAncestors.join(' ') || "'none'"}`,
    'referrer-policy': 'no-referrer',
  };
}

async function servePortal(app: FastifyInstance, { portalOrigins }: Config): Promise<void> {
  const headers = securityHeaders(portalOrigins);
  app.addHook('onRequest', async (_request, reply) => void reply.headers(headers));
  await app.register(staticFiles, { root: PORTAL_FOLDER, serve: false });
  const sendPage = (_request: unknown, reply: FastifyReply) => reply.sendFile('index.html');
  app.get('/portal', sendPage);
  app.get('/portal/*', sendPage);
  app.get('/portal/icon.svg', (_request, reply) => reply.sendFile('icon.svg'));
  // Their names change with their content.
  app.get<{ Params: { file: string } }>('/portal/assets/:file', ({ params }, reply) =>
    reply.sendFile(`assets/${params.file}`, { maxAge: '1y', immutable: true }),
  );
}

/** The portal, the OpenAPI document, and a page to browse it. Nothing in them is loaded from elsewhere. */
export async function servePages(app: FastifyInstance, config: Config, routes: Route[]): Promise<void> {
  const document = openApiDocument(config, routes);
  const documentText = JSON.stringify(document);
  app.get('/openapi.json', (_request, reply) => reply.type('application/json').send(documentText));
  await app.register((portal) => servePortal(portal, config));
  await app.register(async (docs) => {
    const headers = securityHeaders([], "; style-src 'self' 'unsafe-inline'");
    docs.addHook('onRequest', async (_request, reply) => void reply.headers(headers));
    await docs.register(swagger, { mode: 'static', specification: { document: JSON.parse(documentText) } });
    await docs.register(swaggerUi, {
      routePrefix: '/docs',
      validatorUrl: false,
      theme: { title: 'Arauto API' },
      uiConfig: { layout: 'BaseLayout' },
    });
  });
}
