import type { TSchema } from '@sinclair/typebox';
import type { Config } from '../../../config/config.js';
import { invalid } from '../../../core/errors.js';
import type { CataloguedBrand } from '../../../dialects/catalog.js';
import type { TargetGuard } from '../../../outbound/guard.js';
import { HIDDEN } from '../../../outbound/target.js';

export interface OptionParts {
  brand: CataloguedBrand;
  extraFields: Config['extraFields'];
  guard: TargetGuard;
  now: number;
}

/** One option of an endpoint. Creation, PATCH, import, storage and the API's schemas all follow from this. */
export interface EndpointOption<Value> {
  /** Of the value, in requests and answers. `null`, which removes it, is added to it. */
  schema: TSchema;
  /** What the API shows while it is off, if not `null`. Sending that also removes it. */
  off?: Value;
  /**
   * Checks what the schema cannot, and gives the value to store, or nothing if it amounts to off. `stored` is the
   * value so far, unless it is a secret one and the URL's origin is changing.
   */
  check?(sent: Value, stored: Value | undefined, parts: OptionParts): Value | undefined;
  /** Makes the option a secret one, which is stored encrypted and dropped with the origin. Gives it as it is shown. */
  hide?(value: Value): Value;
}

/** `***`, as the API shows a secret, stands for the stored one. */
export function sentOrStored(field: string, sent: string, stored: string | undefined): string {
  if (sent !== HIDDEN) return sent;
  if (stored !== undefined) return stored;
  throw invalid(
    field,
    'is ***, but there is no value to keep. A secret never follows a change of origin: send it again',
  );
}
