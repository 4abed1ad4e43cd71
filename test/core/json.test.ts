import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DEFAULT_LIMITS } from '../../src/config/schema.js';
import { NestedTooDeep, nestsDeeperThan, parseJson, toCanonicalJson, toJson } from '../../src/core/json.js';
import { parseLongBatch } from '../../src/http/long-batch.js';

const seeded = { seed: 1, numRuns: 2000 };
const tricky = fc.string({ unit: fc.constantFrom('"', '\\', '1.0', '[', '}', '\0', '\ud800', '🎉', '\n', '-') });
const number = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.\d{1,6})?([eE][+-]?\d{1,3})?$/);
const { text: compactJson } = fc.letrec((tie) => ({
  text: fc.oneof(
    { maxDepth: 4 },
    number,
    tricky.map((string) => JSON.stringify(string)),
    fc.constantFrom('true', 'false', 'null'),
    fc.array(tie('text'), { maxLength: 4 }).map((items) => `[${items}]`),
    fc
      .uniqueArray(fc.tuple(fc.oneof(tricky, fc.constant('__proto__'), fc.nat(20).map(String)), tie('text')), {
        selector: ([key]) => key,
        maxLength: 4,
      })
      .map((members) => `{${members.map(([key, text]) => `${JSON.stringify(key)}:${text}`)}}`),
  ),
}));

function outcomeOf(parse) {
  try {
    return parse();
  } catch (error) {
    return error.name;
  }
}

describe('JSON', () => {
  it('is written back with every digit and character', () => {
    fc.assert(
      fc.property(compactJson, (text) => toJson(parseJson(text)) === text),
      seeded,
    );
  });

  it('is accepted and understood exactly as JSON.parse does it', () => {
    const piece = fc.constantFrom(...'{ } [ ] : , " \\ "a" "1" - 0 1 . e + 1.0 null'.split(' '), ' ');
    const texts = fc.array(piece, { maxLength: 7 }).map((pieces) => pieces.join(''));
    const holds = (text) => {
      expect(outcomeOf(() => JSON.parse(toJson(parseJson(text))))).toEqual(outcomeOf(() => JSON.parse(text)));
    };
    fc.assert(fc.property(texts, holds), {
      ...seeded,
      numRuns: 10_000,
      examples: [['{1.0:1}'], ['[01]'], ['1.'], ['[01.0]'], ['[1.0.0]'], ['[1.0\u00a0]']],
    });
  });

  it('is the same when a batch is parsed in parts', async () => {
    const holds = async (reports, other) => {
      const text = `{"other":${other},"events":[${reports}]}`;
      expect(toJson((await parseLongBatch(text, DEFAULT_LIMITS)).events)).toBe(`[${reports}]`);
    };
    await fc.assert(fc.asyncProperty(fc.array(compactJson, { maxLength: 4 }), compactJson, holds), seeded);
    await expect(parseLongBatch('{"events":[{},{"a":01}]}', DEFAULT_LIMITS)).rejects.toThrow('in events[1]');
    await expect(parseLongBatch('{"events":[{}', DEFAULT_LIMITS)).rejects.toThrow(SyntaxError);
  });

  it('has one canonical text whatever the order of its keys', () => {
    expect(toCanonicalJson(parseJson('{"b":[{"y":1.0,"x":2}],"a":null}'))).toBe('{"a":null,"b":[{"x":2,"y":1.0}]}');
  });

  it('is measured in levels of lists and objects', () => {
    const value = parseJson('{"a":[1.0,"[[[["]}');
    expect([nestsDeeperThan(value, 1), nestsDeeperThan(value, 2)]).toEqual([true, false]);
  });

  it('is refused before it can exhaust the stack or the heap', () => {
    expect(() => parseJson('['.repeat(100_000))).toThrow(NestedTooDeep);
    expect(() => parseJson(`[${'{},'.repeat(500_000)}0]`)).toThrow('limit of 500000');
  });
});

describe('the order of keys', () => {
  it.each([
    ['{"zz":1,"10":2,"2":{"b":[{"1":1.0,"0":"7"}],"0":null}}'],
    ['{ "a" : "1", "\\u0031" : 2 , "0"\n:3}', '{"a":"1","1":2,"0":3}'],
    ['{"2":1,"1":2,"2":3}', '{"2":3,"1":2}'],
  ])('is kept in %s', (text, written = text) => expect(toJson(parseJson(text))).toBe(written));

  it('is kept by an object that is read and edited like any other', () => {
    const object = parseJson('{"zz":1,"10":2,"2":3}');
    object[1] = 4;
    delete object[10];
    expect(Object.entries(object).join(' ')).toBe('zz,1 2,3 1,4');
    expect(toCanonicalJson(object)).toBe('{"1":4,"2":3,"zz":1}');
  });
});
