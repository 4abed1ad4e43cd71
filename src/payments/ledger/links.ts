import type { ChargeEnding } from '../charge-state.js';
import { reaches } from './accounts.js';
import { bareKey, type ChargeId, isSameCharge, type Pix, type PixRole } from './pix.js';

/** A live payment's hold on a name. */
export interface Claim extends ChargeId {
  /**
   * On a reference: a charge's `txid`, a charge's `provider_reference` or a payout's. On a Pix's id: the Pix that
   * paid, as `charge.paid` or the desk said, or one that a reported refund returns.
   */
  as: 'txid' | 'reference' | 'payout' | 'payment' | 'refund';
  provider?: string;
  key?: string;
}

/**
 * All that is known under one name. Reports and callbacks meet here: whichever comes first leaves its part, and the
 * other finds it. Its row is also the lock that keeps the two from missing each other.
 */
export interface Link {
  name: string;
  claims: Claim[];
  /** The ids of the first `MAX_LISTED_PIX` Pix that have this name. */
  pix?: string[];
  /** More Pix have it than are listed. */
  crowded?: boolean;
  /** A provider ended the charge that has this name, perhaps before it was reported. */
  ending?: { type: ChargeEnding; provider: string };
}

/** A static code's `txid` can have any number of Pix. Listing only the first keeps the cost of the next constant. */
export const MAX_LISTED_PIX = 20;

export const referenceName = (reference: string): string => `ref:${reference}`;
export const isReferenceName = (name: string): boolean => name.startsWith('ref:');
export const referenceIn = (name: string): string => name.slice('ref:'.length);
export const pixName = (id: string): string => `pix:${id}`;
/** A provider's own ids are unique only among its payments. */
export const paymentName = (provider: string, id: string): string => `payment:${provider}:${id}`;

const ownNamesOf = ({ id, endToEndId }: Pix): string[] => [...new Set([id, endToEndId ?? id])].map(pixName);
const referenceNamesOf = ({ txid, references }: Pick<Pix, 'txid' | 'references'>): string[] =>
  [...new Set([txid ?? [], references].flat())].map(referenceName);

/** The names under which a charge can claim this Pix. */
export const linkNamesOf = (pix: Pix): string[] => [...ownNamesOf(pix), ...referenceNamesOf(pix)];

/** Whether two payments could both be meant by one callback. An unknown provider or key equals any. */
export function clashes(one: Claim, other: Claim): boolean {
  const mayEqual = (a?: string, b?: string): boolean => !a || !b || bareKey(a) === bareKey(b);
  const isSameReceiver = mayEqual(one.provider, other.provider) && (one.as !== 'txid' || mayEqual(one.key, other.key));
  return one.as === other.as && !isSameCharge(one, other) && isSameReceiver;
}

type FindLink = (name: string) => Link | undefined;

/**
 * The charge that a callback's `txid` or references lead to. One of its own receiver comes first. If several are, as
 * when a callback names no key, none is chosen, since a guess could pay the wrong one.
 */
export function matchOf(
  pix: Pick<Pix, 'txid' | 'references' | 'provider' | 'receiverKey'>,
  findLink: FindLink,
): Claim | undefined {
  const claimsOn = (names: string[], as: Claim['as']): Claim[] =>
    names.flatMap((name) => findLink(name)?.claims ?? []).filter((claim) => claim.as === as);
  const byTxid = claimsOn(referenceNamesOf({ ...pix, references: [] }), 'txid');
  const byReference = claimsOn(referenceNamesOf(pix), 'reference');
  for (const claims of [byTxid, byReference]) {
    const [first, ...others] = claims.filter(({ provider, key }) => reaches(pix, provider, key));
    if (first) return others.every((other) => isSameCharge(first, other)) ? first : undefined;
  }
  return byTxid[0] ?? byReference[0];
}

/** The charges that a Pix concerns now. Each keeps the verdict that it gave before. */
export function rolesOf(pix: Pix, findLink: FindLink): PixRole[] {
  const claims = ownNamesOf(pix).flatMap((name) => findLink(name)?.claims ?? []);
  const named = claims.filter(({ as }) => as === 'payment');
  // A Pix stays with a charge that it pays. Otherwise one that is named for a charge is linked to no other.
  // A refund that names it is no such link, so its own txid's charge is still found.
  const paid = pix.roles.filter(({ pays, linked }) => pays && linked);
  const linked = [...paid, ...named];
  const match = linked.length === 0 && matchOf(pix, findLink);
  if (match) linked.push(match);

  const roles: PixRole[] = [];
  for (const charge of [...linked, ...claims, ...pix.roles.filter(({ reported }) => reported.length > 0)]) {
    if (roles.some((role) => isSameCharge(role, charge))) continue;
    const known = pix.roles.find((role) => isSameCharge(role, charge));
    const { tenant, id } = charge;
    roles.push({ tenant, id, pays: false, reason: null, reported: [], ...known, linked: linked.includes(charge) });
  }
  return roles;
}
