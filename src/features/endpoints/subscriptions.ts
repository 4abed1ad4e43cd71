import { unique } from '../../core/collections.js';
import { ApiError, fieldError } from '../../core/errors.js';
import { catalogNamesIn, isWildcard } from '../../delivery/options/subscriptions.js';
import { replacementOf } from '../../dialects/brand.js';
import type { CataloguedBrand } from '../../dialects/catalog.js';
import { spelled } from '../../dialects/catalog.js';

export const currentNames = ({ catalog }: CataloguedBrand): string[] =>
  [...catalog.values()].filter(({ retired }) => !retired).map(({ name }) => name);

export function unknownName(brand: CataloguedBrand, field: string, name: string): ApiError {
  return fieldError(
    400,
    'UNKNOWN_EVENT_TYPE',
    field,
    `has "${name}", which is not one of ${currentNames(brand).join(', ')}`,
  );
}

/** The names as they are stored. `mayKeep` says which ones pass even if they are retired, or gone from the config. */
export function checkedSubscriptions(
  brand: CataloguedBrand,
  typed: string[],
  mayKeep: (name: string) => boolean,
): string {
  const names = typed.map((name) =>
    mayKeep(name) ? name : isWildcard(name) ? name.toLowerCase() : spelled(brand, name),
  );
  for (const name of names.filter((each) => !mayKeep(each))) {
    const replacement = replacementOf(brand, name);
    if (replacement) {
      const reason = `has the retired name ${name}: subscribe to ${replacement} instead`;
      throw new ApiError(400, 'LEGACY_WEBHOOK_EVENT', `events ${reason}`, {
        fieldErrors: { events: [reason] },
        event: name,
        replacement,
      });
    }
    if (catalogNamesIn(brand, [name]).length === 0) throw unknownName(brand, 'events', name);
  }
  return JSON.stringify(unique(names).sort());
}
