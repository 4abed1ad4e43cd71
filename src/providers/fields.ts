import { pastLimit } from '../core/errors.js';
import { isObject, RawJson } from '../core/json.js';
import { isoTime, parseTime } from '../core/time.js';

const MAX_TEXT = 255;
const MAX_REFERENCES = 20;

/** A reason names fields and event names, and never quotes a value that may be personal. */
export class Unreadable extends Error {}

/** What is shared by all parts of one body. */
interface Scope {
  maxItems: number;
  itemsRead: number;
  ignoresCase?: boolean;
}

function textOf(value: unknown): string {
  if (value instanceof RawJson) return value.text;
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
}

/** `***` is none. An erasure leaves it in place of an id that looks like a document. */
const idOf = (value: unknown): string | undefined => /^(?!\*{3}$)[!-~]{1,255}$/.exec(textOf(value))?.[0];

/** The Pix API's own example has one object where its schema has a list. */
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : value == null ? [] : [value]);

/**
 * A part of a parsed body, read by paths such as `payer.taxID.taxID`. Fields that nobody asks for are ignored. A method
 * that cannot give `undefined` throws `Unreadable` instead, naming the field.
 */
export class Fields {
  constructor(
    readonly value: unknown,
    private readonly scope: Scope,
    private readonly prefix = '',
  ) {}

  ignoringCase(): Fields {
    return new Fields(this.value, { ...this.scope, ignoresCase: true }, this.prefix);
  }

  at(path: string): Fields {
    return new Fields(this.get(path), this.scope, `${this.prefix}${path}.`);
  }

  has(path: string): boolean {
    return (this.get(path) ?? '') !== '';
  }

  /** The payments or events that a callback lists. Past the limit, the whole callback is refused. */
  items(path = ''): Fields[] {
    const { scope } = this;
    const items = listOf(this.get(path));
    scope.itemsRead += items.length;
    if (scope.itemsRead > scope.maxItems)
      throw pastLimit('body', `has more than the limit of ${scope.maxItems} items in one callback`);
    return items.map((item) => new Fields(item, scope));
  }

  /** A list within one item, such as its refunds. */
  list(path: string): Fields[] {
    const { maxItems } = this.scope;
    const members = listOf(this.get(path));
    if (members.length > maxItems) this.fail(path, `must be a list of at most ${maxItems}`);
    return members.map((member) => new Fields(member, this.scope, `${this.prefix}${path}.`));
  }

  /** Free text, cut to a length and to characters that both databases store. */
  text(path: string): string | undefined {
    return textOf(this.get(path)).slice(0, MAX_TEXT).replaceAll('\0', '').toWellFormed() || undefined;
  }

  /** An event's name or a status, in upper case. It is empty if the field is absent. */
  word(path: string): string {
    return (this.text(path) ?? '').toUpperCase();
  }

  optionalId(path: string): string | undefined {
    return idOf(this.get(path));
  }

  id(path: string): string {
    return this.optionalId(path) ?? this.fail(path, 'must be an identifier');
  }

  /** A Pix without a `txid` has none, an empty one or `***`. */
  txid(path: string): string | undefined {
    const value = this.get(path) ?? '';
    return typeof value === 'string' && ['', '***'].includes(value.trim()) ? undefined : this.id(path);
  }

  /** Every value at these paths that a payment's `provider_reference` may equal. A path may lead to a list. */
  references(...paths: string[]): string[] {
    const texts = paths.flatMap((path) => listOf(this.get(path)).slice(0, MAX_REFERENCES)).map(textOf);
    const usable = texts.filter((text) => /^[^\p{Cc}\p{Cs}]{1,255}$/u.test(text));
    return [...new Set(usable)].slice(0, MAX_REFERENCES);
  }

  /** Cents of an amount in reais. They come from its digits, never through a floating-point number. */
  optionalReais(path: string): number | undefined {
    const [, reais, cents = ''] = /^(\d{1,10})(?:\.(\d\d?)0{0,8})?$/.exec(textOf(this.get(path))) ?? [];
    return reais === undefined ? undefined : Number(`${reais}${cents.padEnd(2, '0')}`);
  }

  reais(path: string): number {
    return this.optionalReais(path) || this.fail(path, 'must be an amount such as "19.99"');
  }

  optionalCents(path: string): number | undefined {
    const [, cents] = /^(\d{1,12})(?:\.0)?$/.exec(textOf(this.get(path))) ?? [];
    return cents === undefined ? undefined : Number(cents);
  }

  cents(path: string, least = 1): number {
    const cents = this.optionalCents(path) ?? -1;
    return cents >= least ? cents : this.fail(path, `must be whole cents, ${least} or more`);
  }

  /** A time without an offset is ambiguous, and counts as absent. */
  time(path: string): string | undefined {
    const ms = parseTime(this.text(path) ?? '');
    return ms === undefined ? undefined : isoTime(ms);
  }

  fail(path: string, problem: string): never {
    throw new Unreadable(`${this.prefix}${path} ${problem}`);
  }

  /** For an event's name or a status that the adapter does not know. Only a name without digits is quoted. */
  unknown(path: string): never {
    if (!this.has(path)) this.fail(path, "is missing: check the provider's kind");
    const name = /^[A-Za-z_.:-]{1,80}$/.exec(this.text(path) ?? '')?.[0];
    return this.fail(path, name ? `is ${name}, which Arauto does not read` : 'is not one that Arauto reads');
  }

  private get(path: string): unknown {
    return path === '' ? this.value : path.split('.').reduce((value, name) => this.member(value, name), this.value);
  }

  private member(value: unknown, name: string): unknown {
    if (Array.isArray(value)) return /^\d+$/.test(name) ? value[Number(name)] : undefined;
    if (!isObject(value)) return undefined;
    if (!this.scope.ignoresCase) return value[name];
    return value[Object.keys(value).find((key) => key.toLowerCase() === name.toLowerCase()) ?? name];
  }
}
