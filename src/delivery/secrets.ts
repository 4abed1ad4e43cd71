import { invalid } from '../core/errors.js';
import { isoTime } from '../core/time.js';
import type { Brand } from '../dialects/brand.js';
import { parseTarget, type SendOptions, type Target, withSendOptions } from '../outbound/target.js';

/** What is sealed in a tenant's row. */
export interface Secrets {
  secret: string;
  /** The secret that it replaced, which also signs until `until`. */
  old?: { secret: string; until: number };
}

/** What is sealed in an endpoint's row. */
export interface EndpointSecrets extends Secrets {
  url: string;
  options?: SendOptions;
}

/** Where and how an endpoint's requests go. */
export const targetOf = (
  { tenant, key }: { tenant: number; key: number },
  { url, options }: EndpointSecrets,
): Target => (options ? withSendOptions(parseTarget(url), `${tenant}:${key}`, options) : parseTarget(url));

export const signingSecrets = ({ secret, old }: Secrets, now: number): { secret: string; oldSecret?: string } => ({
  secret,
  oldSecret: old && old.until > now ? old.secret : undefined,
});

/** When the previous secret stops signing, if it still signs. */
export const graceUntil = (secrets: Secrets | undefined, now: number): string | null =>
  secrets?.old && secrets.old.until > now ? isoTime(secrets.old.until) : null;

/** The imported secret, if the brand's dialect can sign with it, or else a new one. */
export function chosenSecret({ dialect }: Brand, imported: string | undefined, field: string): string {
  if (imported === undefined) return dialect.newSecret();
  if (!dialect.takesAnySecret && !/^[!-~]{8,}$/.test(imported))
    throw invalid(field, 'must be 8 to 512 ASCII characters, without spaces');
  const problem = dialect.secretProblem?.(imported);
  if (problem) throw invalid(field, problem);
  return imported;
}

export function rotated(
  { dialect }: Brand,
  { secret }: Secrets,
  graceSeconds: number | undefined,
  now: number,
): Secrets {
  return { secret: dialect.newSecret(), old: graceSeconds ? { secret, until: now + graceSeconds * 1000 } : undefined };
}
