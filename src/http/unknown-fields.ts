import type { TSchema } from '@sinclair/typebox';
import { distance } from 'fastest-levenshtein';
import { invalid } from '../core/errors.js';
import type { Route } from './route.js';

/**
 * Fields whose absence does harm, each with the spellings that it is mistaken for. If `can_manage: false` were ignored,
 * the new key could write.
 */
const GUARDED_FIELDS: Record<string, string[]> = {
  canManage: ['canmanage'],
  dryRun: ['dryrun'],
  secret: ['secret', 'webhooksecret', 'signingsecret'],
  webhookSecret: ['secret', 'webhooksecret', 'signingsecret'],
};

const sorted = (letters: string): string => [...letters].sort().join('');

/** Swapped letters count too. A short word gets only one typo, or `select` would be taken for `secret`. */
const isTypoOf = (letters: string, spelling: string): boolean =>
  distance(letters, spelling) <= (spelling.length > 6 ? 2 : 1) || sorted(letters) === sorted(spelling);

function fieldMeantBy(unknown: string, fields: string[]): string | undefined {
  const letters = unknown.slice(0, 40).toLowerCase().replace(/[\W_]/g, '');
  return fields.find((field) => GUARDED_FIELDS[field]?.some((spelling) => isTypoOf(letters, spelling)));
}

const fieldsOf = (schema: TSchema | undefined): string[] => Object.keys(schema?.properties ?? {});

export const refusesUnknownFields = ({ unknownFields, access }: Route): boolean =>
  (unknownFields ?? (access === 'admin' ? 'refuse' : 'ignore')) === 'refuse';

/** Gives the check that a route applies to the names in a request that its schemas do not list. */
export function unknownFieldCheck(route: Route): (place: 'body' | 'query', names: string[]) => void {
  const isOperators = route.access === 'admin';
  const refusesAll = refusesUnknownFields(route);
  if (!refusesAll && !isOperators) return () => {};
  const fields = { body: fieldsOf(route.body), query: fieldsOf(route.query) };
  return (place, names) => {
    for (const name of names) {
      const shown = name.slice(0, 200);
      const meant = fieldMeantBy(name, fields.body);
      if (meant) throw invalid(shown, `is not known in the ${place}: the body's field is named ${meant}`);
      if (refusesAll)
        throw invalid(shown, `is not known in the ${place}, which takes ${fields[place].join(', ') || 'nothing'}`);
    }
  };
}
