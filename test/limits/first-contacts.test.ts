import { expect, it } from 'vitest';
import { FirstContacts } from '../../src/delivery/first-contacts.js';

const trackOf = (tenant, track, standing = 'untried') => ({ ref: { tenant, track }, standing });

it("starts a tenant's requests to new receivers a few at a time, and holds up no other request", async () => {
  const contacts = new FirstContacts();
  const started = [];
  const start = (name, track) =>
    new Promise((resolve) => {
      // No receiver ever answers.
      void contacts.run(track, () => new Promise(() => resolve(started.push(name))));
    });
  const flood = Array.from({ length: 40 }, () => start('flood', trackOf(1, 1)));
  start('other tenant', trackOf(2, 1));
  start('new payment', trackOf(1, 0));
  start('silent receiver', trackOf(1, 1, 'silent'));
  start('known receiver', trackOf(1, 1, 'answering'));
  expect(started).toEqual([
    ...Array(4).fill('flood'),
    'other tenant',
    'new payment',
    'silent receiver',
    'known receiver',
  ]);
  await Promise.all(flood);
  expect(started).toHaveLength(44);
});
