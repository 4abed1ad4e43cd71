import { isObject, type JsonObject, parseJson, toJson } from '../core/json.js';

/** Edits the data of a JSON body: `data.object` where there is one, else `data`. */
export function withEditedData(body: string, edit: (data: JsonObject) => void): string {
  const event = parseJson(body) as JsonObject;
  if (isObject(event.data)) edit(isObject(event.data.object) ? event.data.object : event.data);
  return toJson(event);
}

/** The body with `test: true` in its data's `metadata`. */
export const withTestMetadata = (body: string): string =>
  withEditedData(body, (data) => {
    data.metadata = { ...(data.metadata as JsonObject | undefined), test: true };
  });
