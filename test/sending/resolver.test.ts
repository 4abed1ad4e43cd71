import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { expect, it, onTestFinished } from 'vitest';
import { systemResolver } from '../../src/outbound/resolver.js';
import { TestClock } from '../support/clock.js';

const A = 1;
const AAAA = 28;
const RECORDS = { [A]: [127, 0, 0, 1], [AAAA]: [...Array(15).fill(0), 1] };
const CODES = { SERVFAIL: 2, NXDOMAIN: 3, REFUSED: 5 };

/** A name server on loopback. `answerTo(type)` gives a TTL for its one record, a failure's name, or nothing to stay silent. */
async function startNameServer(answerTo) {
  const socket = createSocket('udp4');
  const asked = [];
  socket.on('message', (query, { port, address }) => {
    const typeAt = query.indexOf(0, 12) + 1;
    const type = query.readUInt16BE(typeAt);
    asked.push(type);
    const answer = answerTo(type);
    if (answer === undefined) return;
    const found = typeof answer === 'number';
    const header = [query[0], query[1], 0x81, 0x80 | (CODES[answer] ?? 0), 0, 1, 0, Number(found), 0, 0, 0, 0];
    const record = found ? [0xc0, 12, 0, type, 0, 1, 0, 0, 0, answer, 0, RECORDS[type].length, ...RECORDS[type]] : [];
    socket.send(Buffer.from([...header, ...query.subarray(12, typeAt + 4), ...record]), port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  onTestFinished(() => socket.close());
  return { address: `127.0.0.1:${socket.address().port}`, count: (type) => asked.filter((one) => one === type).length };
}

const resolverOf = (servers, clock = new TestClock()) =>
  systemResolver(
    clock,
    servers.map(({ address }) => address),
  );

it('does not wait for an AAAA answer that never comes', async () => {
  const server = await startNameServer((type) => (type === A ? 60 : undefined));
  expect(await resolverOf([server])('shop.example')).toEqual(['127.0.0.1']);
  // The query has not even timed out for the first time.
  expect(server.count(AAAA)).toBe(1);
});

it('finds a name that has only an IPv6 address', async () => {
  const server = await startNameServer((type) => (type === A ? 'NODATA' : 60));
  expect(await resolverOf([server])('shop.example')).toEqual(['::1']);
});

it.each(['SERVFAIL', 'REFUSED'])('asks the second name server when the first answers %s', async (failure) => {
  const servers = [await startNameServer(() => failure), await startNameServer(() => 60)];
  expect(await resolverOf(servers)('shop.example')).toContain('127.0.0.1');
  await expect(resolverOf(servers.slice(0, 1))('shop.example')).rejects.toMatchObject({ code: `E${failure}` });
});

it('believes the first name server that a name does not exist', async () => {
  const servers = [await startNameServer(() => 'NXDOMAIN'), await startNameServer(() => 60)];
  await expect(resolverOf(servers)('shop.example')).rejects.toMatchObject({ code: 'ENOTFOUND' });
});

it.each([
  [60, [1, 1, 2]],
  [0, [1, 2, 3]],
])('keeps an answer for its TTL of %i s, and asks once for lookups that overlap', async (ttl, queries) => {
  const clock = new TestClock();
  const server = await startNameServer(() => ttl);
  const resolve = resolverOf([server], clock);
  const counts = [];
  for (const ms of [0, 59_000, 2000]) {
    clock.advance(ms);
    await Promise.all([resolve('shop.example'), resolve('shop.example')]);
    counts.push(server.count(A));
  }
  expect(counts).toEqual(queries);
});
