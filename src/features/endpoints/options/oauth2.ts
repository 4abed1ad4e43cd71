import { Type } from '@sinclair/typebox';
import { invalid } from '../../../core/errors.js';
import { Line } from '../../../core/schema.js';
import { HIDDEN, type OAuth2Settings, parseTarget } from '../../../outbound/target.js';
import { type EndpointOption, sentOrStored } from './option.js';

export const oauth2: EndpointOption<OAuth2Settings> = {
  schema: Type.Object(
    {
      tokenUrl: Type.String({ 'x-trim': true, examples: ['https://auth.shop.example/token'] }),
      clientId: Line(1024),
      clientSecret: Line(4096, { description: 'Shows as ***. Sending that back keeps it.' }),
      scope: Type.Optional(Line(2048, { minLength: 0 })),
    },
    {
      additionalProperties: false,
      description: 'Every request carries a bearer token, fetched with these client credentials.',
      'x-expected': 'an object with tokenUrl, clientId and clientSecret',
    },
  ),

  check({ clientId, scope, ...sent }, stored, { guard }) {
    const tokenUrl = guard.checkUrl(sent.tokenUrl, 'oauth2.tokenUrl');
    const { origin, authorization } = parseTarget(tokenUrl);
    if (authorization)
      throw invalid('oauth2.tokenUrl', 'must have no user name or password: use clientId and clientSecret');
    const kept = stored && parseTarget(stored.tokenUrl).origin === origin ? stored.clientSecret : undefined;
    const clientSecret = sentOrStored('oauth2.clientSecret', sent.clientSecret, kept);
    return { tokenUrl, clientId, clientSecret, ...(scope && { scope }) };
  },

  hide: (value) => ({ ...value, clientSecret: HIDDEN }),
};
