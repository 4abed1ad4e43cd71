import { createPrivateKey, type KeyObject, X509Certificate } from 'node:crypto';
import { Type } from '@sinclair/typebox';
import { codeOf, invalid, messageOf } from '../../../core/errors.js';
import { HIDDEN, type TlsSettings } from '../../../outbound/target.js';
import { secureContextOf } from '../../../outbound/tls.js';
import { type EndpointOption, sentOrStored } from './option.js';

const MAX_CERTIFICATES = 10;
/** Every handshake signs with the key, on the thread that all tenants share. */
const MAX_KEY_BITS = 4096;
const PEM_CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g;

const Pem = (description: string) =>
  Type.Optional(Type.String({ maxLength: 32_768, description, 'x-expected': 'PEM text of up to 32768 characters' }));

function certificatesIn(field: string, text: string): [X509Certificate, ...X509Certificate[]] {
  const [first = '', ...others] = text.match(PEM_CERTIFICATE) ?? [];
  if (others.length >= MAX_CERTIFICATES) throw invalid(field, `must have at most ${MAX_CERTIFICATES} certificates`);
  try {
    return [new X509Certificate(first), ...others.map((pem) => new X509Certificate(pem))];
  } catch {
    throw invalid(
      field,
      'must be a certificate in PEM, from -----BEGIN CERTIFICATE----- to its end, with its line breaks',
    );
  }
}

/** Certificates are shown, so a private key that was pasted along with them is left out. */
const withoutKeys = (text: string, certificates: X509Certificate[]): string =>
  text.includes('PRIVATE KEY') ? certificates.join('') : text;

function keyIn(text: string): KeyObject {
  if (text.includes('ENCRYPTED')) throw invalid('tls.key', 'has a passphrase. Remove it with: openssl pkey -in FILE');
  try {
    return createPrivateKey(text.trim());
  } catch {
    throw invalid('tls.key', 'must be a private key in PEM, with its line breaks');
  }
}

function checkedClient(sent: TlsSettings, stored: TlsSettings | undefined, now: number): TlsSettings {
  if (!sent.certificate) throw invalid('tls.certificate', 'is required with tls.key');
  if (!sent.key) throw invalid('tls.key', 'is required with tls.certificate');
  const chain = certificatesIn('tls.certificate', sent.certificate);
  const parsedKey = keyIn(sentOrStored('tls.key', sent.key, stored?.key));
  if ((parsedKey.asymmetricKeyDetails?.modulusLength ?? 0) > MAX_KEY_BITS)
    throw invalid('tls.key', `must have at most ${MAX_KEY_BITS} bits`);
  if (!chain[0].checkPrivateKey(parsedKey))
    throw invalid('tls.key', 'does not match the certificate, which must come first in tls.certificate');
  // One that has expired since it was saved must not block a change of something else.
  if (sent.certificate !== stored?.certificate && Date.parse(chain[0].validTo) < now)
    throw invalid('tls.certificate', `expired on ${chain[0].validTo}`);
  return {
    certificate: withoutKeys(sent.certificate, chain),
    key: String(parsedKey.export({ type: 'pkcs8', format: 'pem' })),
  };
}

export const tls: EndpointOption<TlsSettings> = {
  schema: Type.Object(
    {
      certificate: Pem('The client certificate for mTLS, followed by its intermediates.'),
      key: Pem("The certificate's private key. Shows as ***. Sending that back keeps it."),
      ca: Pem("The authority of the receiver's certificate, trusted in place of the public ones."),
    },
    { additionalProperties: false, 'x-expected': 'an object with certificate and key, or ca, or all three' },
  ),

  check(sent, stored, { now }) {
    const client = sent.certificate || sent.key ? checkedClient(sent, stored, now) : undefined;
    const ca = sent.ca && withoutKeys(sent.ca, certificatesIn('tls.ca', sent.ca));
    if (!client && !ca) return undefined;
    const settings = { ...client, ...(ca && { ca }) };
    try {
      secureContextOf(settings);
    } catch (error) {
      throw invalid('tls', `cannot be used for a connection (${codeOf(error) || messageOf(error)})`);
    }
    return settings;
  },

  hide: (value) => ({ ...value, ...(value.key && { key: HIDDEN }) }),
};
