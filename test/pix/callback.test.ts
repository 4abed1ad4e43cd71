import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseJson } from '../../src/core/json.js';
import { readCallback } from '../../src/features/pix/callback.js';

const PIX = { endToEndId: 'E1', txid: 'tx1', valor: '19.99' };
const read = (body) => readCallback(parseJson(JSON.stringify(body)));

it.each([[{ pix: [PIX] }], [{ pix: PIX }], [[PIX]], [PIX]])('reads one Pix from %j', (body) => {
  expect(read(body)).toMatchObject([{ id: 'E1', txid: 'tx1', amount: 1999, status: 'unmatched' }]);
});

it.each([
  [{ valor: '19,99' }, 'valor'],
  [{ valor: '1.999' }, 'valor'],
  [{ valor: '-1.00' }, 'valor'],
  [{ valor: '0.00' }, 'valor'],
  [{ endToEndId: 'E\u0000' }, 'endToEndId'],
  [{ txid: {} }, 'txid'],
  [{ devolucoes: [{ id: 'r', valor: '19.99' }] }, 'devolucoes.status'],
])('takes a Pix with %j for invalid, and names the field', (fields, field) => {
  expect(read({ pix: [{ ...PIX, ...fields }] })).toMatchObject([
    { status: 'invalid', reason: expect.stringMatching(`^${field} `) },
  ]);
});

it('reads every amount to the cent, as text or as a number', () => {
  const holds = (cents) => {
    const digits = String(cents).padStart(3, '0').replace(/\d\d$/, '.$&');
    for (const valor of [digits, `"${digits}"`])
      expect(readCallback(parseJson(`{"pix":[{"endToEndId":"E1","valor":${valor}}]}`))[0].amount).toBe(cents);
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 999_999_999_999 }), holds), { seed: 1, numRuns: 500 });
});

it('never throws, and gives only what both databases can store', () => {
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom('\u0000', '\ud800', 'x'.repeat(5000), '🎉'.repeat(3000)),
  );
  const spoiled = (fields) =>
    fc.record(
      Object.fromEntries(Object.entries(fields).map(([name, good]) => [name, fc.oneof(good, good, good, junk)])),
    );
  const { constant } = fc;
  const refund = spoiled({
    id: constant('r'),
    rtrId: constant('D1'),
    valor: constant('1.00'),
    status: constant('DEVOLVIDO'),
  });
  const item = spoiled({
    endToEndId: constant('E1'),
    txid: constant('tx1'),
    valor: constant('1.00'),
    pagador: spoiled({ cpf: constant('12345678909') }),
    devolucoes: fc.array(refund, { maxLength: 2 }),
  });
  const statuses = new Set();
  const holds = (body) => {
    for (const { id, txid, raw, payerDocument, amount, refunds, status } of read(body)) {
      statuses.add(status);
      const text = [id, txid, raw, payerDocument].join();
      expect(text.isWellFormed() && !text.includes('\0') && text.length < 5000).toBe(true);
      if (status === 'invalid') continue;
      for (const cents of [amount, ...refunds.map((each) => each.amount)])
        expect(Number.isSafeInteger(cents) && cents > 0).toBe(true);
    }
  };
  fc.assert(fc.property(fc.oneof(junk, spoiled({ pix: fc.array(item, { maxLength: 3 }) })), holds), {
    seed: 3,
    numRuns: 1000,
  });
  expect([...statuses].sort()).toEqual(['invalid', 'unmatched']);
});
