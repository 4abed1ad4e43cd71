import { present, unique } from '../../core/collections.js';
import { sha256 } from '../../core/ids.js';
import type { ChargeEndingObservation, InvalidPixObservation, PixIdentity } from '../observations.js';
import type { LedgerDraft } from './draft.js';
import { MAX_LISTED_PIX, matchOf, paymentName, pixName, referenceName } from './links.js';
import {
  bareKey,
  blankPix,
  type ObservationOfPix,
  type Pix,
  referencesIn,
  refundCountOf,
  storableText,
  withObservation,
} from './pix.js';
import { settle } from './settle.js';

// Enters what providers observe.

/** What the ledger needs to know of the provider that called back. */
export interface Sender {
  id: string;
  /** The keys that it may receive money at. Empty if they are not known. */
  pixKeys: string[];
  revoked: boolean;
}

export interface CallbackParts {
  draft: LedgerDraft;
  sender: Sender;
  maxRefunds: number;
  nextKey(): number;
}

const MAX_RAW = 4096;

/** Every link that entering an observation reads or changes. */
export function namesObservedIn(provider: string, identity: PixIdentity): string[] {
  const { endToEndId, paymentId, txid } = identity;
  const names = referencesIn(identity).map(referenceName);
  const ownId = paymentId ?? txid ?? '';
  // The second is its id if another provider's payment has taken the first.
  names.push(...(endToEndId ? [endToEndId] : [ownId, `${ownId}@${provider}`]).map(pixName));
  for (const id of [paymentId, txid]) if (id) names.push(paymentName(provider, id));
  return names;
}

/** No end-to-end id has a space, so this id never meets a readable Pix's. */
export const invalidPixId = ({ raw, endToEndId = '' }: InvalidPixObservation): string =>
  `${sha256(raw).slice(0, 32)} ${endToEndId}`;

export function enterInvalid({ draft, sender, nextKey }: CallbackParts, item: InvalidPixObservation): void {
  const id = invalidPixId(item);
  if (draft.pix(id)) return;
  const { endToEndId = null, txid = null, reason, raw } = item;
  const pix = { ...blankPix(id, nextKey(), sender.id), endToEndId, txid, invalid: reason };
  draft.changedPix.set(id, { ...pix, raw: storableText(raw, MAX_RAW) });
}

/** The observations as an item of the desk, for when they cannot be applied. */
export function setAside(observations: ObservationOfPix[], reason: string): InvalidPixObservation {
  const { endToEndId, paymentId, txid } = present(observations[0], 'An observation');
  return { kind: 'invalid', endToEndId: endToEndId ?? paymentId, txid, reason, raw: JSON.stringify(observations) };
}

/**
 * Whether a provider has told one payment in two formats, of which only one has an end-to-end id. Inter does that for a
 * boleto that is paid by Pix.
 */
const isTwin = (pix: Pix, seen: ObservationOfPix): boolean =>
  seen.kind === 'pix' && pix.txid === seen.txid && pix.amount === seen.amount && !pix.endToEndId !== !seen.endToEndId;

/**
 * The stored Pix that an observation is about. There are two when its refund came under one of its ids and the Pix
 * under another, and this observation is the first to give both. Undefined if it could be about several.
 */
function pixOf({ draft, sender }: CallbackParts, seen: ObservationOfPix): Pix[] | undefined {
  const { kind, endToEndId, paymentId, txid } = seen;
  const listed = (name: string): Pix[] => (draft.link(name)?.pix ?? []).flatMap((id) => draft.pix(id) ?? []);
  const found = [
    ...(endToEndId ? listed(pixName(endToEndId)) : []),
    ...(paymentId ? listed(paymentName(sender.id, paymentId)) : []),
    // What is known only by this txid: refunds that still wait for their Pix, or a Pix with no end-to-end id.
    ...(txid ? listed(paymentName(sender.id, txid)).filter((pix) => pix.amount === null || isTwin(pix, seen)) : []),
  ].filter((pix) => !endToEndId || !pix.endToEndId || pix.endToEndId === endToEndId);
  if (found.length > 0 || endToEndId || !txid) return [...new Map(found.map((pix) => [pix.id, pix])).values()];
  const ofTxid = listed(referenceName(txid)).filter(({ provider }) => provider === sender.id);
  if (kind === 'pix' || paymentId) return ofTxid.filter((pix) => isTwin(pix, seen)).slice(0, 1);
  return ofTxid.length > 1 || draft.link(referenceName(txid))?.crowded ? undefined : ofTxid;
}

function newPix({ draft, sender, nextKey }: CallbackParts, { endToEndId, paymentId, txid }: ObservationOfPix): Pix {
  const ownId = paymentId ?? txid ?? '';
  const id = endToEndId ?? (draft.link(pixName(ownId))?.pix ? `${ownId}@${sender.id}` : ownId);
  return blankPix(id, nextKey(), sender.id);
}

/** Moves what waited under a second name to the Pix that it has turned out to be about, with all that pointed at it. */
function absorb({ draft, sender }: CallbackParts, seen: ObservationOfPix, pix: Pix, waiting: Pix): Pix {
  const { refunds, refundedTotals, remainders, medNotice } = waiting;
  const moved = (id: string): string => (id === waiting.id ? pix.id : id);
  draft.changedPix.set(waiting.id, blankPix(waiting.id, waiting.key, waiting.provider));
  for (const name of namesObservedIn(sender.id, seen)) {
    const listed = draft.link(name)?.pix;
    if (listed?.includes(waiting.id)) draft.updateLink(name, { pix: unique(listed.map(moved)) });
  }
  for (const role of waiting.roles)
    draft.amend(role, (charge) => ({
      ...charge,
      fixedPix: charge.fixedPix && moved(charge.fixedPix),
      emptiedBeforePaid: charge.emptiedBeforePaid?.map(moved),
      announcedRefunds: charge.announcedRefunds?.map((each) => ({ ...each, pix: each.pix && moved(each.pix) })),
    }));
  const refunded = withObservation(pix, {
    kind: 'refund',
    refunds,
    refundedTotal: refundedTotals?.at(-1),
    remainder: remainders?.at(-1),
  });
  return medNotice ? { ...refunded, medNotice } : refunded;
}

/** A Pix belongs to the provider that showed its money, and counts as seen from then on. */
function withOrigin({ sender, nextKey }: CallbackParts, before: Pix, pix: Pix): Pix {
  if (before.amount === null && pix.amount !== null)
    Object.assign(pix, { provider: sender.id, revoked: sender.revoked, key: nextKey() });
  // A key that has passed is not judged again. One that has not may have been added to `pixKeys` since.
  const isDue = before.receiverKey === undefined || (before.foreignKey && sender.id === pix.provider);
  const keys = sender.pixKeys.map(bareKey);
  if (isDue && pix.receiverKey)
    pix.foreignKey = (keys.length > 0 && !keys.includes(bareKey(pix.receiverKey))) || undefined;
  return pix;
}

function listUnderItsNames(
  { draft, sender }: CallbackParts,
  { id }: Pix,
  seen: ObservationOfPix,
  isNew: boolean,
): void {
  const { endToEndId, paymentId, txid } = seen;
  const ownIds = [paymentId, isNew && !endToEndId && txid];
  const names = [
    isNew && pixName(id),
    endToEndId && pixName(endToEndId),
    ...ownIds.map((ownId) => ownId && paymentName(sender.id, ownId)),
  ];
  for (const name of names) {
    const listed = name ? draft.link(name)?.pix?.[0] : id;
    if (name && listed !== id && (!listed || draft.pix(listed)?.amount === null)) draft.updateLink(name, { pix: [id] });
  }
  for (const name of referencesIn(seen).map(referenceName)) {
    const { pix = [], crowded } = draft.link(name) ?? {};
    if (!crowded && !pix.includes(id))
      draft.updateLink(name, pix.length < MAX_LISTED_PIX ? { pix: [...pix, id] } : { crowded: true });
  }
}

/** Gives the reason if the observation cannot be applied. It has then changed nothing. */
function enterOne(parts: CallbackParts, seen: ObservationOfPix): string | undefined {
  const found = pixOf(parts, seen);
  if (!found) return 'It names only a txid, which several Pix have';
  const known = found.find(({ amount }) => amount !== null) ?? found[0];
  const before = known ?? newPix(parts, seen);
  let pix = withOrigin(parts, before, withObservation(before, seen));
  if (refundCountOf(pix) > Math.max(parts.maxRefunds, refundCountOf(before)))
    return `It is past the limit of ${parts.maxRefunds} refunds of one Pix (limits.refunds)`;
  for (const other of found) if (other !== known && other.amount === null) pix = absorb(parts, seen, pix, other);
  listUnderItsNames(parts, pix, seen, !known);
  parts.draft.putPix(pix);
  return undefined;
}

/**
 * Enters one callback's observations of one Pix. All are merged before any charge is settled, since a later one may
 * say that the money has gone back. If one cannot be applied, it gives the reason, and the draft must be dropped.
 */
export function enterObservations(parts: CallbackParts, observations: ObservationOfPix[]): string | undefined {
  for (const seen of observations) {
    const obstacle = enterOne(parts, seen);
    if (obstacle) return obstacle;
  }
  parts.draft.settleRest();
  return undefined;
}

/** An ending whose charge has not been reported yet waits under its names. */
export function enterChargeEnding({ draft, sender }: CallbackParts, ending: ChargeEndingObservation): void {
  const { type, txid = null } = ending;
  const references = referencesIn(ending);
  const match = matchOf({ txid, references, provider: sender.id }, draft.link);
  if (match && (!match.provider || match.provider === sender.id)) {
    const id = { tenant: match.tenant, id: match.id };
    const charge = present(draft.charge(id), 'A linked charge');
    draft.settle(id, { ...charge, ending: charge.ending ?? type }, settle);
    return;
  }
  for (const name of references.map(referenceName))
    if (!draft.link(name)?.ending) draft.updateLink(name, { ending: { type, provider: sender.id } });
}
