import { RawJson } from '../core/json.js';
import type { Announcement, Dialect, Message, Policy, Rendering, Signer } from './dialect.js';
import { moneyfly } from './moneyfly.js';
import { moonip } from './moonip.js';
import { standard } from './standard.js';

export const DIALECTS: ReadonlyMap<string, Dialect> = new Map(
  [moonip, moneyfly, standard].map((dialect) => [dialect.name, dialect]),
);

/** Stands in for an erased body until the dialect can render its event again. It is listed, but never sent. */
export const WITHHELD_BODY = '{"withheld":"This event was erased, and its dialect has not yet rendered it again"}';

export interface BrandSettings extends Partial<Policy> {
  dialect: Dialect;
  /** A 410 deactivates the endpoint. */
  disableOnGone?: boolean;
  color?: string;
  logo?: string;
}

export interface Brand extends Policy {
  id: string;
  dialect: Dialect;
  signer: Signer;
  /** Each current name with the retired names that it replaced. */
  retiredNames: Map<string, string[]>;
  disableOnGone?: boolean;
  color?: string;
  logo?: string;
}

/** "São Pay" becomes "Sao-Pay". */
export const headerWord = (name: string): string =>
  (
    name
      .normalize('NFD')
      .replace(/\p{M}/gu, '')
      .match(/[A-Za-z0-9]+/g) ?? []
  ).join('-');

export function createBrand(id: string, { dialect, ...settings }: BrandSettings): Brand {
  const policy = { ...dialect.defaults, ...settings };
  const retiredNames = new Map<string, string[]>();
  for (const [retired, current] of Object.entries(policy.retiredEvents)) {
    retiredNames.set(current, [...(retiredNames.get(current) ?? []), retired]);
  }
  return { ...policy, id, dialect, signer: dialect.signerFor(headerWord(policy.name)), retiredNames };
}

export const replacementOf = (brand: Brand, name: string): string | undefined =>
  Object.hasOwn(brand.retiredEvents, name) ? brand.retiredEvents[name] : undefined;

export const maxAttempts = (brand: Brand): number => brand.retryDelaysSeconds.length + 1;

/** The event under every name that an endpoint of this brand can subscribe to, the main one first. */
export function renderEvent(brand: Brand, announcement: Announcement, legacyData?: object): Rendering[] {
  const renderings = brand.dialect.render(announcement);
  for (const name of brand.retiredNames.get(renderings[0]?.name ?? '') ?? []) {
    const body = brand.dialect.renderRetired?.(name, announcement, legacyData);
    if (body) renderings.push({ name, body, retired: true });
  }
  return renderings;
}

/** What a subscriber gets: the first current name that it subscribes to, and each retired one. */
export function subscribedNames(
  subscriptions: Pick<ReadonlySet<string>, 'has'>,
  renderings: Omit<Rendering, 'body'>[],
): string[] {
  const subscribed = renderings.filter(({ name }) => subscriptions.has(name));
  const current = subscribed.find(({ retired }) => !retired);
  return subscribed.filter((rendering) => rendering.retired || rendering === current).map(({ name }) => name);
}

export const bodyOfAttempt = (brand: Brand, body: string, attempt: number): string =>
  brand.dialect.bodyOfAttempt?.(body, attempt) ?? body;

export function signMessage(brand: Brand, message: Message): { headers: Record<string, string>; body: string } {
  if (message.body === WITHHELD_BODY) throw new Error('The erased event waits for its dialect to be mended');
  const body = bodyOfAttempt(brand, message.body, message.attempt);
  return { headers: brand.signer(body === message.body ? message : { ...message, body }), body };
}

/** Whether the body is a JSON object. That of the operator's own dialect may be any text, such as a form. */
export function isJsonBody(body: string): boolean {
  try {
    JSON.parse(body);
    return body.trimStart().startsWith('{');
  } catch {
    return false;
  }
}

/** A body as the API shows it: a JSON object as it is, and anything else as a string. */
export const payloadOf = (body: string): RawJson | string => (isJsonBody(body) ? new RawJson(body) : body);
