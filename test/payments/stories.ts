import { readFileSync } from 'node:fs';
import { expect } from 'vitest';

// Each story in money-stories.json is what really happened to one charge of 1,000 cents. A step is a `report` or a `pix`
// in a callback, and `#` stands for the charge's id. In any order of the steps, the merchant must end up believing that
// it `keeps` that much, with no Pix open. With `mayWait`, some orders cannot be decided: the merchant may then believe
// that it keeps nothing, with a Pix open, unless the first step was `exactAfter`.

export const STORIES = JSON.parse(readFileSync(new URL('money-stories.json', import.meta.url), 'utf8'));

export const ordersOf = (names) =>
  names.length < 2
    ? [names]
    : names.flatMap((name) => ordersOf(names.filter((other) => other !== name)).map((rest) => [name, ...rest]));

/** A step as it is sent, for the charge with this id. */
export function stepOf(story, name, id) {
  const { report, pix } = JSON.parse(JSON.stringify(story.steps[name]).replaceAll('#', id));
  return pix
    ? { pix }
    : { type: report.type, data: { id, amount: 1000, pix: { txid: id }, ...story.charge, ...report.data } };
}

/** What a merchant believes that it keeps, after events of the shape `{ type, charge }`. */
export const beliefAfter = (events) =>
  events.some(({ type }) => type === 'charge.paid') ? 1000 - events.at(-1).charge.amount_refunded : 0;

export function expectEnding(story, order, events, openCount) {
  const keeps = beliefAfter(events);
  const waits = story.mayWait && order[0] !== story.exactAfter && keeps === 0 && openCount > 0;
  if (!waits) expect({ keeps, openCount }, order.join(', ')).toEqual({ keeps: story.keeps, openCount: 0 });
  expect(events.filter(({ type }) => type === 'charge.paid').length, order.join(', ')).toBeLessThanOrEqual(1);
}
