import { conflict, invalid } from '../core/errors.js';
import { toJson } from '../core/json.js';
import type { ChargeState } from './charge-state.js';
import { refuseOtherMoney } from './common.js';
import type { ChargeType } from './facts.js';
import { without } from './personal-fields.js';
import type { ChargeData } from './schemas.js';

// Takes from a report what describes the charge. Each function changes the copy that it is given.

const PLAIN_FIELDS = [
  'payment_method',
  'external_id',
  'utm',
  'expected_payer_document',
  'created_at',
  'provider_id',
  'provider_reference',
] as const;
const MAX_PAST_EXPIRIES = 100;
/** Stands for a charge before any revision, since those may be numbered from 0. */
const AS_CREATED = -1;

const merged = <T extends object>(known: T | undefined, incoming: T, onlyBlanks: boolean): T =>
  known === undefined ? incoming : onlyBlanks ? { ...incoming, ...known } : { ...known, ...incoming };

function setExpiry(charge: ChargeState, expiresAt: string | undefined): void {
  if (!expiresAt || expiresAt === charge.expires_at) return;
  if (charge.expires_at)
    charge.pastExpiries = [...(charge.pastExpiries ?? []), charge.expires_at].slice(-MAX_PAST_EXPIRIES);
  charge.expires_at = expiresAt;
}

/** `***` is how a code says that it has no `txid`. The merchant sees it as given, but it links no Pix. */
export const txidOf = (pix: ChargeData['pix']): string | undefined => (pix?.txid === '***' ? undefined : pix?.txid);

function mergePix(charge: ChargeState, { pix }: ChargeData, onlyBlanks: boolean): void {
  if (!pix) return;
  const { key } = pix;
  const shown = key === undefined ? pix : without(pix, ['key']);
  if (key && !(onlyBlanks && charge.pixKey)) charge.pixKey = key;
  if (!key || Object.keys(shown).length > 0) charge.pix = merged(charge.pix, shown, onlyBlanks);
  const txid = txidOf(pix);
  if (txid && !charge.txids?.includes(txid)) charge.txids = [...(charge.txids ?? []), txid];
}

export function mergeDetails(charge: ChargeState, type: ChargeType, data: ChargeData): void {
  // A late `charge.created` is older than what is known, so it only fills blanks and replaces defaults.
  const isOlder = type === 'charge.created' && (charge.status !== 'pending' || charge.revision !== undefined);
  for (const field of PLAIN_FIELDS) {
    const incoming = data[field];
    const mayReplace = !isOlder || charge[field] === undefined || field === 'created_at' || field === 'payment_method';
    if (incoming !== undefined && mayReplace) charge[field] = incoming;
  }
  if (data.customer) charge.customer = merged(charge.customer, data.customer, isOlder);
  if (data.metadata && !(isOlder && charge.metadata)) charge.metadata = toJson(data.metadata);
  if (data.webhook_url) charge.webhook_url ??= data.webhook_url;

  // Once a charge has been revised, only a higher revision replaces `pix` and `expires_at`.
  const onlyBlanks = isOlder || type === 'charge.updated' || charge.revision !== undefined;
  mergePix(charge, data, onlyBlanks);
  const isRepeated = data.expires_at !== undefined && charge.pastExpiries?.includes(data.expires_at);
  if (!charge.expires_at || !(onlyBlanks || isRepeated)) setExpiry(charge, data.expires_at);
}

/** A report may carry the amount of any known revision. */
export function checkAmount(charge: ChargeState, type: ChargeType, { amount, currency, revision }: ChargeData): void {
  if (type === 'charge.updated' && revision === undefined)
    throw invalid('data.revision', 'is required, as a whole number, in a charge.updated report');
  refuseOtherMoney(charge, { currency });
  if (amount === undefined) return;
  const number =
    type === 'charge.updated' ? revision : type === 'charge.created' && charge.amounts ? AS_CREATED : undefined;
  const known = number === undefined ? undefined : charge.amounts?.[number];
  if (number !== undefined && known === undefined) {
    // A charge that this very report makes has no earlier amount.
    const earlier =
      charge.amounts ??
      (amount === charge.amount && charge.announced.length === 0 ? {} : { [AS_CREATED]: charge.amount });
    charge.amounts = { ...earlier, [number]: amount };
  } else if (type === 'charge.updated' && known !== amount) {
    throw conflict('data.amount', `is ${amount}, but revision ${revision} was reported with ${known}`);
  } else if (!Object.values(charge.amounts ?? {}).includes(amount)) refuseOtherMoney(charge, { amount });
}

/** Applies a `charge.updated`. Gives the reason if it changes nothing. */
export function revise(charge: ChargeState, data: ChargeData): string | undefined {
  const { revision = AS_CREATED } = data;
  if (charge.status !== 'pending') return `The charge is ${charge.status}, no longer pending`;
  if (revision <= (charge.revision ?? AS_CREATED)) return `The charge is already at revision ${charge.revision}`;
  charge.revision = revision;
  charge.amount = data.amount ?? charge.amount;
  mergePix(charge, data, false);
  setExpiry(charge, data.expires_at);
  return undefined;
}
