import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { errorMessages } from '../../portal/src/i18n/error-codes.js';
import portuguese from '../../portal/src/i18n/pt-BR.json' with { type: 'json' };
import { parseAmount } from '../../portal/src/lib/amount.js';
import { layOutJson } from '../../portal/src/lib/json-text.js';
import { axisTop, sumUp } from '../../portal/src/merchant/overview/series.js';

function sourceOf(folder) {
  const root = new URL(`../../${folder}/`, import.meta.url);
  const files = readdirSync(root, { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  return files.map((name) => readFileSync(new URL(name, root), 'utf8')).join();
}

const laidOut = (text) =>
  layOutJson(text)
    .map((token) => token.text)
    .join('');

describe('a typed amount', () => {
  it.each([
    ['99,90', 9990],
    ['99.9', 9990],
    [' r$ 1.234,56 ', 123_456],
    ['1,234.56', 123_456],
    ['1.234', 123_400],
    ['19.99', 1999],
    ['0,01', 1],
  ])('%j is %i cents', (text, cents) => {
    expect(parseAmount(text)).toBe(cents);
  });

  it.each(['', '0', '-1', 'dez', '1e3', '0,001', '1.234.56', '1,2,3', '9'.repeat(20)])('%j is refused', (text) => {
    expect(parseAmount(text)).toBeNull();
  });
});

describe('JSON on screen', () => {
  it('is laid out as JSON.stringify would', () => {
    const property = fc.property(fc.jsonValue({ maxDepth: 5, stringUnit: 'binary' }), (value) => {
      expect(laidOut(JSON.stringify(value))).toBe(JSON.stringify(value, null, 2));
    });
    fc.assert(property, { seed: 7 });
  });

  it('keeps digits, escapes and the order of keys', () => {
    expect(laidOut('{"b":9007199254740993,"1":1.50,"s":"\\u0000"}')).toBe(
      '{\n  "b": 9007199254740993,\n  "1": 1.50,\n  "s": "\\u0000"\n}',
    );
  });

  it('leaves a body that was cut short as it is', () => {
    expect(laidOut('{"error": "no')).toBe('{"error": "no');
  });

  it('stays small however deep a response is nested', () => {
    expect(laidOut('['.repeat(4000) + ']'.repeat(4000)).length).toBeLessThan(600_000);
  });
});

describe('the charts', () => {
  it('weight the mean duration by attempts', () => {
    const hours = [
      { at: 'first', delivered: 8, failed: 1, averageDurationMs: 100 },
      { at: 'idle', delivered: 0, failed: 0, averageDurationMs: null },
      { at: 'last', delivered: 0, failed: 1, averageDurationMs: 1100 },
    ];
    expect(sumUp(hours)).toEqual({ at: 'first', delivered: 8, failed: 2, averageDurationMs: 200 });
  });

  it('end their axis on a round number', () => {
    expect([0, 3, 9, 11, 130, 1000, 81_000].map(axisTop)).toEqual([2, 4, 10, 12, 160, 1000, 100_000]);
  });
});

describe('the Portuguese text', () => {
  it('has the same slots as the English', () => {
    const slots = (text) => (text.match(/\{\w+\}/g) ?? []).sort();
    for (const [english, translated] of Object.entries(portuguese))
      expect(slots(translated), english).toEqual(slots(english));
  });

  it('has a sentence for every error code that the server can answer with', () => {
    const made = /(?:ApiError|fieldError|super)\(\s*\d{3},\s*'([A-Z_]+)'|unauthorized\([^;]*'([A-Z_]{5,})'/g;
    const codes = [...sourceOf('src').matchAll(made)].map(([, code, other]) => code ?? other);
    expect(codes).toEqual(
      expect.arrayContaining(['NOT_FOUND', 'RATE_LIMITED', 'NOT_REPLAYABLE', 'PORTAL_LINK_EXPIRED']),
    );
    expect(codes.filter((code) => !portuguese[errorMessages.get(code)])).toEqual([]);
  });

  it('has no entry that the source does not use', () => {
    const source = sourceOf('portal/src');
    expect(Object.keys(portuguese).filter((english) => !source.includes(`'${english}'`))).toEqual([]);
  });
});
