import { LosslessNumber } from 'lossless-json';

export interface Token {
  kind: 'key' | 'string' | 'literal' | 'plain';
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

/** lossless-json's own stringify takes any object with an `isLosslessNumber` key for a number, and a payload may have one. */
export function toJsonText(value: unknown): string {
  if (value instanceof LosslessNumber) return value.value;
  if (Array.isArray(value)) return `[${value.map(toJsonText).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  return `{${Object.entries(value)
    .map(([key, member]) => `${JSON.stringify(key)}:${toJsonText(member)}`)
    .join(',')}}`;
}
