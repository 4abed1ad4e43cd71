import { readdir, readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Config } from '../config/config.js';
import type { Context } from '../context.js';
import { notFound } from '../core/errors.js';
import { PORTAL_FOLDER } from '../core/installation.js';
import { openApiDocument } from './openapi.js';
import type { Route } from './route.js';

const MEDIA_TYPES: Record<string, string> = {
  '.css': 'text/css; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};

function securityHeaders(frameAncestors: string[], extra = ''): Record<string, string> {
  const policy = `default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'${extra}`;
  return {
    'content-security-policy': `${policy}; frame-ancestors ${frameAncestors.join(' ') || "'none'"}`,
    'referrer-policy': 'no-referrer',
  };
}

/** The built portal is a few files, so it is kept in memory and a request opens none. */
async function readPortal(): Promise<{ page: string; assets: Map<string, Buffer> }> {
  const folder = join(PORTAL_FOLDER, 'assets');
  const assets = new Map<string, Buffer>();
  for (const name of await readdir(folder)) assets.set(name, await readFile(join(folder, name)));
  return { page: await readFile(join(PORTAL_FOLDER, 'index.html'), 'utf8'), assets };
}

function servePortal(app: FastifyInstance, { portalOrigins }: Config): void {
  const headers = securityHeaders(portalOrigins);
  app.addHook('onRequest', async (_request, reply) => void reply.headers(headers));
  let reading: ReturnType<typeof readPortal> | undefined;
  const portal = () => (reading ??= readPortal());

  // The page names its assets by relative paths, so it works under whatever prefix a proxy has stripped.
  async function sendPage({ url }: FastifyRequest, reply: FastifyReply): Promise<string> {
    const [path = ''] = url.split('?');
    const toRoot = '../'.repeat(path.split('/').length - 2);
    const { page } = await portal();
    reply.type('text/html; charset=utf-8').header('cache-control', 'no-cache');
    return page.replaceAll('"./assets/', `"./${toRoot}portal/assets/`);
  }
  app.get('/portal', sendPage);
  app.get('/portal/*', sendPage);
  app.get<{ Params: { file: string } }>('/portal/assets/:file', async ({ params: { file } }, reply) => {
    const bytes = (await portal()).assets.get(file);
    if (!bytes) throw notFound('file');
    // An asset's name changes with its content.
    reply.header('cache-control', 'public, max-age=31536000, immutable');
    return reply.type(MEDIA_TYPES[extname(file)] ?? 'application/octet-stream').send(bytes);
  });
}

/** The portal, the OpenAPI document, and a page to browse it. Nothing in them is loaded from elsewhere. */
export async function servePages(
  app: FastifyInstance,
  { config, publicUrl }: Pick<Context, 'config' | 'publicUrl'>,
  routes: Route[],
): Promise<void> {
  // The path of --public-url, which a proxy strips before a request gets here.
  const prefix = URL.parse(publicUrl())?.pathname.replace(/\/$/, '') ?? '';
  const document = { ...openApiDocument(config, routes), ...(prefix && { servers: [{ url: publicUrl() }] }) };
  const documentText = JSON.stringify(document);
  // All answers share these bytes, where text would be copied for each.
  const documentBytes = Buffer.from(documentText);
  const sendDocument = (reply: FastifyReply) => reply.type('application/json; charset=utf-8').send(documentBytes);
  let yamlBytes: Buffer | undefined;
  app.get('/openapi.json', (_request, reply) => sendDocument(reply));
  app.get('/', (_request, reply) => reply.redirect(prefix ? `${publicUrl()}/portal` : '/portal'));
  await app.register(async (portal) => servePortal(portal, config));
  await app.register(async (docs) => {
    const headers = securityHeaders([], "; style-src 'self' 'unsafe-inline'");
    docs.addHook('onRequest', async ({ routeOptions }, reply) => {
      reply.headers(headers);
      // The plugin would write the whole document anew for each request.
      if (routeOptions.url === '/docs/json') return sendDocument(reply);
      if (routeOptions.url !== '/docs/yaml') return;
      yamlBytes ??= Buffer.from(docs.swagger({ yaml: true }));
      return reply.type('application/x-yaml').send(yamlBytes);
    });
    await docs.register(swagger, { mode: 'static', specification: { document: JSON.parse(documentText) } });
    await docs.register(swaggerUi, {
      routePrefix: '/docs',
      indexPrefix: prefix,
      validatorUrl: false,
      theme: { title: 'Arauto API' },
      uiConfig: { layout: 'BaseLayout' },
    });
  });
}
