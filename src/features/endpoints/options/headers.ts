import { Type } from '@sinclair/typebox';
import { invalid } from '../../../core/errors.js';
import { SET_BY_HTTP } from '../../../core/http-headers.js';
import { signMessage } from '../../../dialects/brand.js';
import { HIDDEN } from '../../../outbound/target.js';
import { type EndpointOption, type OptionParts, sentOrStored } from './option.js';

type Headers = Record<string, string>;

const MAX_HEADERS = 20;
/** Many servers refuse a request whose headers pass 16 KiB in all. */
const MAX_TOTAL_LENGTH = 12_000;
const NAME = /^[a-z0-9][\w!#$%&'*+.^`|~-]{0,127}$/i;
const SET_BY_SENDER = /^(accept|user-agent|content-(type|encoding))$/;

/** PHP and CGI read `X_Api` as `X-Api`, so the two are one name here. */
const normalName = (name: string): string => name.toLowerCase().replaceAll('_', '-');

/** The names of the headers that the brand's deliveries carry, found by signing its samples. */
function namesSetBy(brand: OptionParts['brand']): Set<string> {
  const secret = brand.dialect.newSecret();
  const message = { deliveryId: crypto.randomUUID(), attempt: 1, test: true, nowMs: 0, secret };
  const signed = [...brand.catalog.values()].map((sample) => signMessage(brand, { ...sample, ...message }));
  return new Set(signed.flatMap(({ headers }) => Object.keys(headers).map(normalName)));
}

function problemWithName(name: string, ofBrand: Set<string>): string | undefined {
  const normal = normalName(name);
  if (!NAME.test(name)) return 'is not a header name. Use letters, digits and hyphens, such as X-Api-Key';
  if (normal.endsWith('-signature')) return 'ends in -signature, so a receiver could take it for the signature';
  const isTaken = SET_BY_HTTP.test(normal) || SET_BY_SENDER.test(normal) || ofBrand.has(normal);
  return isTaken ? 'is set by the sender itself' : undefined;
}

export const headers: EndpointOption<Headers> = {
  schema: Type.Unsafe({
    type: 'object',
    additionalProperties: Type.String({ 'x-expected': 'text, in quotes' }),
    maxProperties: MAX_HEADERS,
    description: 'Sent with every request. Values are secret, and show as ***. Sending that back keeps one.',
    examples: [{ 'X-Api-Key': 'the-key-of-your-own-api' }],
    'x-expected': `an object of up to ${MAX_HEADERS} headers, such as {"X-Api-Key": "…"}`,
  }),

  check(sent, stored = {}, { brand }) {
    const ofBrand = namesSetBy(brand);
    const storedValues = new Map(Object.entries(stored).map(([name, value]) => [normalName(name), value]));
    const checked = new Map<string, [string, string]>();
    for (const [typedName, value] of Object.entries(sent)) {
      const name = typedName.replace(/^ +| +$/g, '');
      const field = `headers.${name.slice(0, 128)}`;
      const problem = checked.has(normalName(name)) ? 'is given twice' : problemWithName(name, ofBrand);
      if (problem) throw invalid(field, problem);
      if (/[^\t -~]/.test(value)) throw invalid(field, 'must be one line of ASCII text, without a line break');
      checked.set(normalName(name), [name, sentOrStored(field, value.trim(), storedValues.get(normalName(name)))]);
    }
    if ([...checked.values()].join().length > MAX_TOTAL_LENGTH)
      throw invalid('headers', `must have at most ${MAX_TOTAL_LENGTH} characters in all`);
    return checked.size > 0 ? Object.fromEntries(checked.values()) : undefined;
  },

  hide: (value) => Object.fromEntries(Object.keys(value).map((name) => [name, HIDDEN])),
};
