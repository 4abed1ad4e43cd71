import { pastLimit } from '../core/errors.js';
import { NestedTooDeep, parseJson } from '../core/json.js';
import { type Adapter, type Finding, type RawCallback, readPart } from './adapter.js';
import { asaas } from './asaas.js';
import { celcoin } from './celcoin.js';
import { Fields, Unreadable } from './fields.js';
import { pagarme } from './pagarme.js';
import { pagbank } from './pagbank.js';
import { pix } from './pix.js';
import { starkbank } from './starkbank.js';
import { starkinfra } from './starkinfra.js';
import { woovi } from './woovi.js';

export const ADAPTERS = {
  pix,
  woovi,
  asaas,
  pagarme,
  pagbank,
  starkbank,
  starkinfra,
  celcoin,
} satisfies Record<string, Adapter>;

export type ProviderKind = keyof typeof ADAPTERS;
export const PROVIDER_KINDS = Object.keys(ADAPTERS) as ProviderKind[];

export interface CallbackLimits {
  callbackItems: number;
  refunds: number;
}

/** A provider without secrets is trusted on its URL's token alone. During a rotation, any of its secrets will do. */
export const isAuthentic = (kind: ProviderKind, secrets: string[], callback: RawCallback): boolean =>
  secrets.length === 0 || secrets.some((secret) => ADAPTERS[kind].proof?.holds(callback, secret));

/** Bytes that are not UTF-8 are replaced: a payer's message in Latin-1 must not cost a payment. */
const utf8 = new TextDecoder();

function parse(text: string, { callbackItems }: CallbackLimits): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof NestedTooDeep) throw new Unreadable('The body is nested too deep');
    if (error instanceof RangeError)
      throw pastLimit('body', `${error.message}, and one callback may have ${callbackItems} items`);
    // The parser's own message quotes the body.
    throw new Unreadable('The body is not JSON');
  }
}

function withinLimits(finding: Finding, { refunds }: CallbackLimits): Finding {
  if (!('refunds' in finding) || (finding.refunds?.length ?? 0) <= refunds) return finding;
  return { kind: 'unread', reason: `A Pix has more than the limit of ${refunds} refunds` };
}

/** All that a body says. It gives nothing for a ping, and throws only a 400 for a body with too many items. */
export function readCallback(kind: ProviderKind, bytes: Uint8Array, limits: CallbackLimits): Finding[] {
  const text = utf8.decode(bytes).trim();
  // An empty body is how a provider, or an operator with curl, tries the URL.
  if (/^(|\{\s*\}|\[\s*\])$/.test(text)) return [];
  return readPart(() => {
    const body = parse(text, limits);
    if (body === null) throw new Unreadable('The body is null');
    return ADAPTERS[kind].read(new Fields(body, { maxItems: limits.callbackItems, itemsRead: 0 }));
  }).map((finding) => withinLimits(finding, limits));
}
