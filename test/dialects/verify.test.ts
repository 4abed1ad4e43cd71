import { expect, it } from 'vitest';
import { isSigned } from '#dist/dialects/verify.js';
import VECTORS from '../../sdks/signature-vectors.json' with { type: 'json' };

// The server's verifier takes no header's name, and answers false where an SDK reports an empty secret.
it.each(VECTORS.cases.filter(({ signatureHeader }) => !signatureHeader))(
  "the server's verifier finds that $name is $expect",
  ({ expect: outcome, headers, body, secrets }) => {
    const received = Object.fromEntries(new Headers(Object.entries(headers).flatMap(asLatin1Lines)));
    expect(isSigned(received, body, secrets, VECTORS.now * 1000)).toBe(outcome === 'valid');
  },
);

/** Node reads each byte of a header as one character. */
function asLatin1Lines([name, value]) {
  return [value].flat().map((line) => [name, Buffer.from(line).toString('latin1')]);
}
