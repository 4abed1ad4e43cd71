import fc from 'fast-check';
import { expect, it } from 'vitest';
import { findWords } from '../../src/core/find-words.js';

const textOf = (limits) => fc.string({ unit: fc.constantFrom('a', 'b', 'c'), ...limits });

it('covers exactly what a search for each word finds', () => {
  const holds = (text, words) => {
    const [expected, covered] = [[...text], [...text]];
    for (const word of words)
      for (let at = 0; at < text.length; at++) if (text.startsWith(word, at)) expected.fill('*', at, at + word.length);
    let lastEnd = 0;
    for (const { start, end } of findWords(text, words)) {
      expect(start).toBeGreaterThanOrEqual(lastEnd);
      covered.fill('*', start, end);
      lastEnd = end;
    }
    expect(covered).toEqual(expected);
  };
  const words = fc.array(textOf({ minLength: 1, maxLength: 5 }), { maxLength: 6 });
  fc.assert(fc.property(textOf({ maxLength: 40, size: 'max' }), words, holds), { seed: 1, numRuns: 2000 });
});
