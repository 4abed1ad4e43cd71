import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { newFolder } from '../cli/folder.js';

export const exampleFile = (name) => fileURLToPath(new URL(`../../docs/examples/${name}-dialect.mjs`, import.meta.url));

/** Writes a module for one test, and gives its path. */
export function moduleFile(source) {
  const file = join(newFolder(), 'acme.mjs');
  writeFileSync(file, source);
  return file;
}

/** How the merchants of the two example gateways read a request. Each gives nothing for one that is not authentic. */
const READERS = {
  json(headers, body, secret) {
    if (headers['x-exemplo-assinatura'] !== createHmac('sha256', secret).update(body).digest('hex')) return undefined;
    const { notificacao_id, tipo, teste, conteudo } = JSON.parse(body);
    return {
      id: notificacao_id,
      name: tipo,
      test: teste,
      charge: conteudo.id,
      cents: conteudo.valor,
      customer: conteudo.cliente,
    };
  },
  form(headers, body, secret) {
    if (headers['x-exemplo-token'] !== secret || headers['content-type'] !== 'application/x-www-form-urlencoded')
      return undefined;
    const { notificacao, evento, sandbox, transacao, valor, nome } = Object.fromEntries(new URLSearchParams(body));
    return {
      id: notificacao,
      name: evento,
      test: sandbox === '1',
      charge: transacao,
      cents: Math.round(valor * 100),
      customer: nome || null,
    };
  },
};

/** A shop that was written for the gateway's old sender, with none of Arauto's code. It answers `status` to what is authentic. */
export async function startShop(format, secret) {
  const shop = { url: '', status: 200, events: [], bodies: [] };
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const event = READERS[format](request.headers, body, secret);
    if (event && shop.status === 200) {
      shop.events.push(event);
      shop.bodies.push(body);
    }
    response.writeHead(event ? shop.status : 401).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  shop.url = `http://127.0.0.1:${server.address().port}/notificacoes`;
  onTestFinished(() => void server.close().closeAllConnections());
  return shop;
}
