import { Type } from '@sinclair/typebox';
import { unique } from '../../../core/collections.js';
import { invalid } from '../../../core/errors.js';
import { isObject, RawJson } from '../../../core/json.js';
import { PublicCharge, PublicPayout } from '../../../payments/schemas.js';
import type { EndpointOption } from './option.js';

const MAX_PATHS = 20;
const MAX_VALUES = 1000;
const MAX_LENGTH = 255;

/** A MED case is filtered by its charge, so its own fields are not among these. */
const PUBLIC_FIELDS = unique([PublicCharge, PublicPayout].flatMap(({ properties }) => Object.keys(properties)));

function checkedValues(field: string, sent: unknown): string[] {
  if (!Array.isArray(sent) || sent.length === 0 || sent.length > MAX_VALUES)
    throw invalid(field, `must be a list of 1 to ${MAX_VALUES} values`);
  return unique(
    sent.map((value) => {
      const text = value instanceof RawJson ? value.text : String(value);
      if ((typeof value === 'object' && !(value instanceof RawJson)) || text.length > MAX_LENGTH)
        throw invalid(field, `must hold only numbers, booleans and texts of up to ${MAX_LENGTH} characters`);
      return text;
    }),
  );
}

export const filter: EndpointOption<Record<string, string[]>> = {
  schema: Type.Unsafe({
    type: 'object',
    additionalProperties: { type: 'array', items: {} },
    description: 'Only events whose payment has one of these values at each path, compared as text.',
    examples: [{ 'metadata.store': ['7', '9'] }],
  }),
  check(sent, _stored, { extraFields }) {
    const fields = unique([...PUBLIC_FIELDS, ...Object.values(extraFields).flat()]);
    const entries = Object.entries(isObject(sent) ? sent : {});
    if (entries.length > MAX_PATHS) throw invalid('filter', `has more than the limit of ${MAX_PATHS} paths`);
    const checked = entries.map(([typed, values]) => {
      const path = typed.trim();
      const names = path.split('.');
      if (path.length > MAX_LENGTH || names.includes('') || !fields.includes(names[0] ?? '')) {
        const reason = `which must be names joined by dots, and start with one of ${fields.join(', ')}`;
        throw invalid('filter', `has the path "${path.slice(0, MAX_LENGTH)}", ${reason}`);
      }
      return [path, checkedValues(`filter.${path}`, values)];
    });
    return checked.length > 0 ? Object.fromEntries(checked) : undefined;
  },
};
