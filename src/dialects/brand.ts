import type { Announcement, Dialect, Message, Policy, Rendering, Signer } from './dialect.js';
import { moneyfly } from './moneyfly.js';
import { moonip } from './moonip.js';
import { standard } from './standard.js';

export const DIALECTS = { moonip, moneyfly, standard };
export type DialectName = keyof typeof DIALECTS;

export interface BrandSettings extends Partial<Policy> {
  dialect: DialectName;
  color?: string;
  logo?: string;
}

export interface Brand extends Policy {
  id: string;
  dialectName: DialectName;
  dialect: Dialect;
  signer: Signer;
  /** Each current name with the retired names that it replaced. */
  retiredNames: Map<string, string[]>;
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

export function createBrand(id: string, { dialect: dialectName, ...settings }: BrandSettings): Brand {
  const dialect = DIALECTS[dialectName];
  const policy = { ...dialect.defaults, ...settings };
  const retiredNames = new Map<string, string[]>();
  for (const [retired, current] of Object.entries(policy.retiredEvents)) {
    retiredNames.set(current, [...(retiredNames.get(current) ?? []), retired]);
  }
  return { ...policy, id, dialectName, dialect, signer: dialect.signerFor(headerWord(policy.name)), retiredNames };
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
export function subscribedNames(subscriptions: ReadonlySet<string>, renderings: Omit<Rendering, 'body'>[]): string[] {
  const subscribed = renderings.filter(({ name }) => subscriptions.has(name));
  const current = subscribed.find(({ retired }) => !retired);
  return subscribed.filter((rendering) => rendering.retired || rendering === current).map(({ name }) => name);
}

export const bodyOfAttempt = (brand: Brand, body: string, attempt: number): string =>
  brand.dialect.bodyOfAttempt?.(body, attempt) ?? body;

export function signMessage(brand: Brand, message: Message): { headers: Record<string, string>; body: string } {
  const body = bodyOfAttempt(brand, message.body, message.attempt);
  return { headers: brand.signer.headers(body === message.body ? message : { ...message, body }), body };
}
