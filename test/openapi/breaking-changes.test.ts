import { describe, expect, it } from 'vitest';
import { breakingChanges } from './breaking-changes.js';
import promised from './promised.json' with { type: 'json' };

/** The breaks that `edit` makes. It gets the parts of a copy of the promised document. */
function breaksOf(edit) {
  const document = structuredClone(promised);
  const { paths, webhooks, components } = document;
  const list = paths['/v1/webhooks/deliveries'].get;
  const limit = list.parameters.find(({ name }) => name === 'limit');
  edit({ paths, webhooks, list, limit, ...components.schemas });
  return breakingChanges(promised, document).join('\n');
}

const set = Object.assign;

describe('the check for breaking changes', () => {
  it.each([
    ['GET /v1/webhooks/stats is gone', ({ paths }) => delete paths['/v1/webhooks/stats']],
    ['has another operationId', ({ list }) => set(list, { operationId: 'other' })],
    ['no longer takes merchantKeyHeader', ({ list }) => list.security.pop()],
    ['/healthz no longer takes no key', ({ paths }) => paths['/healthz'].get.security.push({ adminKey: [] })],
    ['query status is gone', ({ list }) => list.parameters.shift()],
    ['now requires query limit', ({ limit }) => set(limit, { required: true })],
    ['limit has a lower maximum', ({ limit }) => set(limit.schema, { maximum: 50 })],
    ['limit has a higher minimum', ({ limit }) => set(limit.schema, { minimum: 5 })],
    ['limit has another default', ({ limit }) => set(limit.schema, { default: 10 })],
    [
      'now requires a body',
      ({ paths }) => set(paths['/v1/webhooks/rotate-secret'].post.requestBody, { required: true }),
    ],
    ['201 is gone', ({ paths }) => delete paths['/v1/webhooks/endpoints'].post.responses[201]],
    ['body now requires mode', ({ EndpointCreate }) => EndpointCreate.required.push('mode')],
    ['body.adoptFailing is gone', ({ EndpointCreate }) => delete EndpointCreate.properties.adoptFailing],
    ['no longer takes null', ({ EndpointCreate }) => EndpointCreate.properties.description.type.pop()],
    ['has lost the value test', ({ EndpointCreate }) => EndpointCreate.properties.mode.enum.pop()],
    ['url has another pattern', ({ EndpointCreate }) => set(EndpointCreate.properties.url, { pattern: '^https' })],
    [
      'events[] now takes only some',
      ({ EndpointCreate }) => set(EndpointCreate.properties.events.items, { enum: ['a'] }),
    ],
    ['now refuses unknown fields', ({ EndpointCreate }) => set(EndpointCreate, { additionalProperties: false })],
    ['ChargeData now requires utm', ({ ChargeData }) => ChargeData.required.push('utm')],
    ['200.data[].eventId is gone', ({ Delivery }) => delete Delivery.properties.eventId],
    ['may now lack total', ({ Stats }) => Stats.required.pop()],
    ['total may now be null', ({ Stats }) => set(Stats.properties.total, { type: ['integer', 'null'] })],
    ['createdAt has another format', ({ Delivery }) => delete Delivery.properties.createdAt.format],
    ['moonip:charge.paid is gone', ({ webhooks }) => delete webhooks['moonip:charge.paid']],
    [
      'amount_cents may now be string',
      ({ MoneyflyEvent }) => set(MoneyflyEvent.properties.amount_cents, { type: 'string' }),
    ],
    ['data.object has lost its shape', ({ MoonipCharge }) => delete MoonipCharge.properties.settlement],
  ])('finds "%s"', (message, edit) => {
    expect(breaksOf(edit)).toContain(message);
  });

  it('lets additions through', () => {
    const breaks = breaksOf(({ paths, webhooks, list, limit, EndpointCreate, Delivery, MoonipEvent }) => {
      paths['/v1/new'] = { get: list };
      webhooks['moonip:new'] = webhooks['moonip:charge.paid'];
      list.summary = 'Other words';
      list.parameters.push({ name: 'order', in: 'query', required: false, schema: { type: 'string' } });
      limit.schema.maximum = 1000;
      EndpointCreate.properties.label = { type: 'string' };
      EndpointCreate.required.pop();
      delete EndpointCreate.properties.events.items.pattern;
      Delivery.properties.label = { type: 'string' };
      Delivery.required.push('label');
      Delivery.properties.lastErrorCode.enum.push('NEW');
      MoonipEvent.properties.data.properties.object.anyOf.unshift({ type: 'object' });
    });
    expect(breaks).toBe('');
  });
});
