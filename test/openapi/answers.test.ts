import { beforeAll, expect, it } from 'vitest';
import { SCENARIO_NAMES } from '../../src/core/vocabulary.js';
import { callsOn, furnish } from '../merchant/calls.js';
import { withArauto } from '../merchant/shop.js';
import { clientOf, ok } from '../support/arauto.js';
import { jsonSchemaOf, schemaCompiler } from './schemas.js';

const config = { eventTypes: { 'invoice.issued': 'An invoice was issued' } };

withArauto(
  'what the server really sends',
  (arauto) => {
    const api = {};
    beforeAll(async () => {
      const document = await ok(clientOf(arauto.url)('GET', '/openapi.json'));
      const compile = schemaCompiler(document);
      Object.assign(api, document, { faults: (described, value) => compile(jsonSchemaOf(described))(value) });
    });

    it('fits the document, for a success and a refusal of every route', async () => {
      const world = await furnish(arauto);
      for (const { route, method, pattern, expected, send } of callsOn(world)) {
        const { responses } = api.paths[pattern][method.toLowerCase()];
        const { status, body, text, headers } = await send(world.shop.acting);
        expect(Object.keys(responses), `${route}: ${text}`).toContain(String(status));
        expect(Object.keys(responses[status].content)[0]).toBe(headers.get('content-type').split(';')[0]);
        if (body) expect(api.faults(responses[status], body), route).toEqual([]);
        if (expected.nobody !== 'ok')
          expect(api.faults(responses.default, (await send(clientOf(arauto.url))).body), route).toEqual([]);
      }
    });

    it('fits the document, for a download', async () => {
      const { headers } = await arauto.admin('GET', '/admin/v1/pix?format=csv');
      const { content } = api.paths['/admin/v1/pix'].get.responses[200];
      expect(content[headers.get('content-type').split(';')[0]]).toEqual({ schema: { type: 'string' } });
    });

    it("fits the document, for the feed's payloads as text", async () => {
      const shop = await arauto.shop();
      await shop.pay();
      const page = await shop.get('/feed?payload=text');
      expect(page.data).toMatchObject([{ payload: expect.any(String) }]);
      expect(api.faults(api.paths['/v1/webhooks/feed'].get.responses[200], page)).toEqual([]);
    });

    it.each(['moonip', 'moneyfly', 'standard'])(
      "fits the document, for %s's examples and real webhooks",
      async (brand) => {
        const shop = await arauto.shop({ brand });
        const catalog = await shop.get('/event-catalog');
        const receiver = await shop.listen(
          200,
          catalog.map(({ name }) => name),
          { mode: 'all' },
        );
        for (const name of SCENARIO_NAMES) await ok(shop.test('POST', `/v1/sandbox/scenarios/${name}`));
        await shop.publish('invoice.issued', { number: 7 });
        await arauto.idle();
        expect(receiver.requests.length).toBeGreaterThan(10);
        for (const body of [...catalog.map(({ example }) => example), ...receiver.requests.map(({ json }) => json)]) {
          const name = `${brand}:${body.type ?? body.event}`;
          expect(api.faults(api.webhooks[name].post.requestBody, body), name).toEqual([]);
        }
      },
    );

    it("fits the document, for the document's own examples, alerts and retired names included", () => {
      expect(Object.keys(api.webhooks)).toEqual(expect.arrayContaining(['alert:pix.held', 'moonip:payment.completed']));
      for (const [name, { post }] of Object.entries(api.webhooks))
        expect(api.faults(post.requestBody, post.requestBody.content['application/json'].example), name).toEqual([]);
    });
  },
  { config },
);
