import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { describeInChromium, open, see } from '../portal/browser.js';
import { clientOf, ok, startArauto } from '../support/arauto.js';
import { breakingChanges, resolved } from './breaking-changes.js';
import type promised from './promised.json';
import { schemaCompiler } from './schemas.js';

let arauto: Awaited<ReturnType<typeof startArauto>>;
let document: typeof promised;

beforeAll(async () => {
  arauto = await startArauto();
  document = await ok(clientOf(arauto.url)('GET', '/openapi.json'));
});
afterAll(() => arauto.stop());

const operations = () =>
  Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.values(methods).map((each) => ({ path, ...each })),
  );

describe('the OpenAPI document', () => {
  it.each(readdirSync(import.meta.dirname).filter((name) => name.startsWith('promised')))('keeps %s', (name) => {
    const promise = JSON.parse(readFileSync(join(import.meta.dirname, name), 'utf8'));
    expect(breakingChanges(promise, document)).toEqual([]);
  });

  it('is version 3.1, with unique operation ids, declared path parameters and known security schemes', () => {
    expect(document).toMatchObject({ openapi: '3.1.0', info: { title: 'Arauto', version: expect.any(String) } });
    const ids = operations().map(({ operationId }) => operationId);
    expect(ids).toEqual([...new Set(ids)]);
    for (const { path, parameters, security } of operations()) {
      const inPath = parameters.map((each) => resolved(document, each)).filter((each) => each.in === 'path');
      expect(inPath, path).toMatchObject([...path.matchAll(/{(\w+)}/g)].map(([, name]) => ({ name, required: true })));
      for (const name of security.flatMap(Object.keys))
        expect(document.components.securitySchemes).toHaveProperty(name);
    }
  });

  it('holds only valid JSON Schema, whose references all lead somewhere', () => {
    const schemas = Object.keys(document.components.schemas).map((name) => ({ $ref: `#/components/schemas/${name}` }));
    JSON.stringify(document, (name, value) => {
      if (name === 'schema') schemas.push(value);
      return value;
    });
    const compile = schemaCompiler(document);
    for (const schema of schemas) expect(() => compile(schema), JSON.stringify(schema)).not.toThrow();
  });
});

describeInChromium('/docs', () => {
  it('shows the routes and webhooks, and calls the server, with nothing loaded from elsewhere', async () => {
    const page = await open(`${arauto.url}/docs`);
    await see(page, 'Queue a FAILED or CANCELLED delivery again');
    await see(page, 'moonip:charge.paid');
    await page.getByText('Whether the process runs').click();
    await page.getByRole('button', { name: 'Try it out' }).click();
    const [answer] = await Promise.all([
      page.waitForResponse(`${arauto.url}/healthz`),
      page.getByRole('button', { name: 'Execute' }).click(),
    ]);
    expect(answer.status()).toBe(200);
  });
});
