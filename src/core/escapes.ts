import { findWords } from './find-words.js';

// The ways in which JSON, URLs and HTML write a character.

const NAMED = new Map(
  Object.entries({
    ...{ amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", plus: '+', sol: '/', equals: '=' },
    ...{ lowbar: '_', period: '.', comma: ',', colon: ':', commat: '@', num: '#', dollar: '$', excl: '!' },
  }),
);
const ESCAPE = new RegExp(
  [
    /\\u[\da-f]{4}|\\["\\/]/,
    // One character in UTF-8.
    /%[0-7][\da-f]|%[cd][\da-f]%[89ab][\da-f]|%e[\da-f](?:%[89ab][\da-f]){2}|%f[0-4](?:%[89ab][\da-f]){3}/,
    /&#\d{1,6};|&#x[\da-f]{1,5};|&[a-z]{2,6};/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
const ESCAPE_OR_CHARACTER = new RegExp(`${ESCAPE.source}|.`, 'gis');

function meaningOf(written: string): string {
  if (written.length <= 2) return written.slice(-1);
  if (written[0] === '&')
    return written[1] === '#'
      ? String.fromCodePoint(Number(`0${written.slice(2, -1)}`))
      : (NAMED.get(written.slice(1, -1)) ?? written);
  if (written[0] === '%' && written.length > 3) return Buffer.from(written.replaceAll('%', ''), 'hex').toString();
  return String.fromCharCode(Number.parseInt(written.slice(written[0] === '%' ? 1 : 2), 16));
}

const unescaped = (text: string): string => text.replace(ESCAPE, meaningOf);

/** As `findWords`, where any of a word's characters may be escaped. It finds nothing in a text without an escape. */
export function findEscapedWords(text: string, words: string[]): ReturnType<typeof findWords> {
  const plain = unescaped(text);
  if (plain === text) return [];
  // What looks like an escape in a word itself may have been left as it was.
  const found = findWords(plain, [...new Set([...words, ...words.map(unescaped)])]);
  if (found.length === 0) return found;
  const placeInText: number[] = [];
  for (const { 0: written, index } of text.matchAll(ESCAPE_OR_CHARACTER))
    for (let left = meaningOf(written).length; left > 0; left--) placeInText.push(index);
  return found.map(({ start, end }) => ({ start: placeInText[start] ?? 0, end: placeInText[end] ?? text.length }));
}
