import type { Signing, Snippet } from './snippet';

const HELPERS = `const secret = process.env.WEBHOOK_SECRET;
if (!secret) throw new Error('Set WEBHOOK_SECRET');

const isFresh = (seconds) => Math.abs(Date.now() / 1000 - Number(seconds)) <= 300;

function isSame(given, expected) {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}`;

const STANDARD = `function isSigned(body, headers) {
  const time = headers['webhook-timestamp'];
  const key = Buffer.from(secret.replace(/^whsec_/, ''), 'base64');
  const hmac = createHmac('sha256', key).update(\`\${headers['webhook-id']}.\${time}.\`).update(body);
  const expected = \`v1,\${hmac.digest('base64')}\`;
  const given = (headers['webhook-signature'] ?? '').split(' ');
  return isFresh(time) && given.some((each) => isSame(each, expected));
}`;

const LEGACY = `
  if (header.startsWith('sha256=')) return isSame(header, \`sha256=\${sign('')}\`);`;

const timestamped = ({ signatureHeader, hasLegacy }: Signing): string => `function isSigned(body, headers) {
  const header = headers['${signatureHeader.toLowerCase()}'] ?? '';
  const sign = (prefix) =>
    createHmac('sha256', secret).update(prefix).update(body).digest('hex');${hasLegacy ? LEGACY : ''}
  const parts = header.split(',').map((part) => part.trim());
  const time = parts.find((part) => part.startsWith('t='))?.slice(2);
  const expected = \`v1=\${sign(\`\${time}.\`)}\`;
  return isFresh(time) && parts.some((part) => isSame(part, expected));
}`;

const verifier = (signing: Signing): string => `${HELPERS}\n\n${signing.isStandard ? STANDARD : timestamped(signing)}`;

const handling = ({ testHeader }: Signing): string => `const event = JSON.parse(body);
  if (request.headers['${testHeader.toLowerCase()}'] !== 'true') {
    // Do your work here, once for each event id.
    console.log(event);
  }`;

export const node = (signing: Signing): Snippet => ({
  file: 'receiver.mjs',
  command: 'node receiver.mjs',
  code: `import { createHmac, timingSafeEqual } from 'node:crypto';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

${verifier(signing)}

createServer(async (request, response) => {
  const body = await buffer(request).catch(() => '');
  if (!isSigned(body, request.headers)) return response.writeHead(401).end();
  ${handling(signing)}
  response.writeHead(200).end();
}).listen(3000, '127.0.0.1');
`,
});

export const express = (signing: Signing): Snippet => ({
  file: 'receiver.mjs',
  command: 'node receiver.mjs',
  code: `import { createHmac, timingSafeEqual } from 'node:crypto';
import express from 'express';

${verifier(signing)}

const app = express();

// This route must come before express.json(), which would consume the raw body.
app.post('/webhooks', express.raw({ type: '*/*' }), (request, response) => {
  const body = request.body ?? '';
  if (!isSigned(body, request.headers)) return response.sendStatus(401);
  ${handling(signing)}
  response.sendStatus(200);
});

app.use(express.json());
app.listen(3000, '127.0.0.1');
`,
});
