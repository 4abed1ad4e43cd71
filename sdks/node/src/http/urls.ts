import { ArautoConfigurationError } from '../errors.js';
import { type JsonObject, requireWritable } from '../json.js';

/** Fills each `{name}` of a route. The ids refused here would address another route. */
export function pathOf(template: string, ids: JsonObject): string {
  return template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const id = ids[name];
    if (typeof id !== 'string' || ['', '.', '..'].includes(id)) {
      throw new ArautoConfigurationError(`The ${name} in ${template} must be text, not ${JSON.stringify(id)}.`);
    }
    return encodeURIComponent(id);
  });
}

export function searchOf(query: object): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    requireWritable(name, value);
    if (value instanceof Date) search.set(name, value.toISOString());
    else if (value !== undefined && value !== null) search.set(name, String(value));
  }
  return search.size > 0 ? `?${search}` : '';
}
