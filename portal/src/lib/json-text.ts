import { toJson } from '../../../src/core/json';

export interface Token {
  kind: 'key' | 'string' | 'literal' | 'comment' | 'plain';
  text: string;
}

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:]+/g;
/** Indentation stops growing here, or a response of 8,000 brackets would lay out as 100 MB of spaces. */
const MAX_INDENT = 32;

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Indents JSON without reading its values, so digits, escapes and key order stay as sent. Other text is left alone. */
export function layOutJson(text: string): Token[] {
  if (!isJson(text)) return [{ kind: 'plain', text }];
  let depth = 0;
  const newLine = (change: number): string => {
    depth += change;
    return `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`;
  };
  return (text.match(JSON_TOKEN) ?? []).map((piece, index, pieces): Token => {
    if (piece === '{' || piece === '[') return { kind: 'plain', text: piece + newLine(1) };
    if (piece === '}' || piece === ']') return { kind: 'plain', text: newLine(-1) + piece };
    if (piece === ',') return { kind: 'plain', text: `,${newLine(0)}` };
    if (piece === ':') return { kind: 'plain', text: ': ' };
    if (piece.startsWith('"')) return { kind: pieces[index + 1] === ':' ? 'key' : 'string', text: piece };
    return { kind: /^[{[]/.test(piece) ? 'plain' : 'literal', text: piece };
  });
}

/** A part of an answer, with the digits and the order of keys that it came with. */
export const toJsonText = (value: unknown): string => toJson(value);

/** An event's body. The API gives it as a string when it is not a JSON object, as in a dialect that posts a form. */
export const bodyText = (payload: unknown): string => (typeof payload === 'string' ? payload : toJsonText(payload));
