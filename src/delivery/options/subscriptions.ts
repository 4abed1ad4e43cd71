import { replacementOf } from '../../dialects/brand.js';
import type { CataloguedBrand } from '../../dialects/catalog.js';

/** The event names that an endpoint takes. */
export type Subscriptions = Pick<ReadonlySet<string>, 'has'>;

export const isWildcard = (name: string): boolean => name === '*' || name.endsWith('.*');

/** A wildcard, `*` or such as `charge.*`, also covers names that are added later. It never covers a retired name. */
export function subscriptionsOf(brand: CataloguedBrand, listed: string[]): Subscriptions {
  const names = new Set(listed);
  const prefixes = listed.filter(isWildcard).map((wildcard) => wildcard.slice(0, -1).toLowerCase());
  if (prefixes.length === 0) return names;
  const isCovered = (name: string) => prefixes.some((prefix) => name.toLowerCase().startsWith(prefix));
  return { has: (name) => names.has(name) || (isCovered(name) && !replacementOf(brand, name)) };
}

/** The names in the brand's catalog that this list takes. */
export function catalogNamesIn(brand: CataloguedBrand, listed: string[]): string[] {
  const subscriptions = subscriptionsOf(brand, listed);
  return [...brand.catalog.keys()].filter((name) => subscriptions.has(name));
}
