import { expect, it } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/config/schema.js';
import { readCallback } from '../../src/providers/adapters.js';
import { Ledger } from './ledger.js';
import { expectEnding, ordersOf, STORIES, stepOf } from './stories.js';

function play(ledger, story, order) {
  return order.flatMap((name) => {
    const { pix, type, data } = stepOf(story, name, 'ch_1');
    return pix
      ? ledger.observe(readCallback('pix', Buffer.from(JSON.stringify({ pix })), DEFAULT_LIMITS))
      : ledger.report(type.replace('charge.', ''), data);
  });
}

it.each(Object.entries(STORIES))(
  'every order of the story %s ends right, and its repeat announces nothing',
  (_, story) => {
    for (const order of ordersOf(Object.keys(story.steps))) {
      const ledger = new Ledger();
      play(ledger, story, order);
      const events = ledger.facts.map(({ type, resource }) => ({ type, charge: resource }));
      expectEnding(story, order, events, ledger.open.length);
      const before = { charge: ledger.charge, standings: ledger.standings };
      expect(play(ledger, story, order.toReversed()), order.join(', ')).toEqual([]);
      expect({ charge: ledger.charge, standings: ledger.standings }).toEqual(before);
    }
  },
);

it('the stories have 980 orders in all', () => {
  expect(Object.values(STORIES).flatMap(({ steps }) => ordersOf(Object.keys(steps)))).toHaveLength(980);
});
