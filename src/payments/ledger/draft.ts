import { present, unique } from '../../core/collections.js';
import type { ChargeState } from '../charge-state.js';
import type { ChargeFact } from '../facts.js';
import { asSeenBy, type ChargePix } from './accounts.js';
import { type Claim, type Link, MAX_LISTED_PIX, rolesOf } from './links.js';
import { type ChargeId, hasMed, isSameCharge, type Pix, type Verdict } from './pix.js';
import { type Settlement, settle } from './settle.js';

/** The stored ledger, already in memory. A look-up gives undefined for what does not exist. */
export interface LedgerSource {
  charge(id: ChargeId): ChargeState | undefined;
  pix(id: string): Pix | undefined;
  link(name: string): Link | undefined;
  hasMedCase(charge: ChargeId): boolean;
  /** Says which charges are about to be read and changed, so that all that are not at hand can be fetched at once. */
  expectCharges(charges: ChargeId[]): void;
}

export interface ChargeChange extends ChargeId {
  state: ChargeState;
  facts: ChargeFact[];
  /** It has Pix that were not read, and their verdicts may be out of date now. */
  hasStalePix?: boolean;
}

/** Bounds the work on a link if an operator reports one end-to-end id for charge after charge. */
const MAX_CLAIMS_OF_A_PIX = 10;
/** Charges that share a Pix pass its refunds to each other, which takes one more round each way. */
const MAX_ROUNDS = 3;

const nameOf = ({ tenant, id }: ChargeId): string => `${tenant}:${id}`;

const isSameJson = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

/** All that the verdict on a Pix that does not pay depends on. */
const basisOf = (charge?: ChargeState): unknown[] => [
  charge?.amount,
  charge?.status,
  charge?.end_to_end_id,
  charge?.expected_payer_document,
  charge?.provider_id,
  charge?.pixKey,
];

/**
 * The changes that one report, callback or decision makes to charges, Pix and the links between them. The source is
 * left as it is, so a refusal at any point changes nothing.
 */
export class LedgerDraft {
  readonly charges = new Map<string, ChargeChange>();
  readonly changedPix = new Map<string, Pix>();
  readonly changedLinks = new Map<string, Link>();
  /** Links that gained a claim, and have more Pix than they list. */
  readonly crowdedLinks: Link[] = [];
  private readonly unsettled = new Map<string, ChargeId>();

  constructor(private readonly source: LedgerSource) {}

  charge(id: ChargeId): ChargeState | undefined {
    return this.charges.get(nameOf(id))?.state ?? this.source.charge(id);
  }

  changeOf(id: ChargeId): ChargeChange {
    return present(this.charges.get(nameOf(id)), 'A settled charge');
  }

  pix(id: string): Pix | undefined {
    return this.changedPix.get(id) ?? this.source.pix(id);
  }

  readonly link = (name: string): Link | undefined => this.changedLinks.get(name) ?? this.source.link(name);

  updateLink(name: string, changes: Partial<Link>): void {
    this.changedLinks.set(name, Object.assign({ name, claims: [] }, this.link(name), changes));
  }

  /** Adds a payment's claim on a name, or updates it, and links the Pix that were waiting under that name. */
  claim(name: string, claim: Claim): void {
    const link = this.link(name);
    const others = link?.claims.filter((known) => !(isSameCharge(known, claim) && known.as === claim.as)) ?? [];
    if ((claim.as === 'payment' || claim.as === 'refund') && others.length >= MAX_CLAIMS_OF_A_PIX && !link?.pix) return;
    this.updateLink(name, { claims: [...others, claim] });
    if (claim.as === 'payout') return;
    if (link?.crowded) this.crowdedLinks.push(link);
    for (const id of link?.pix ?? []) this.putPix(present(this.pix(id), 'A listed Pix'));
  }

  /** Keeps a Pix, finds the charges that it concerns now, and marks those and its former ones to be settled. */
  putPix(pix: Pix): void {
    const roles = rolesOf(pix, this.link);
    this.changedPix.set(pix.id, { ...pix, roles });
    for (const role of [...pix.roles, ...roles]) this.unsettle(role);
  }

  /** Changes what is known of a charge, and marks it to be settled. */
  amend({ tenant, id }: ChargeId, change: (charge: ChargeState) => ChargeState): void {
    const name = nameOf({ tenant, id });
    const state = change(present(this.charge({ tenant, id }), 'A linked charge'));
    this.charges.set(name, { tenant, id, facts: [], ...this.charges.get(name), state });
    this.unsettle({ tenant, id });
  }

  unsettle({ tenant, id }: ChargeId): void {
    this.unsettled.set(nameOf({ tenant, id }), { tenant, id });
  }

  /** The Pix that the ledger takes into account for a charge. */
  pixOf(id: ChargeId, charge: ChargeState): ChargePix[] {
    if (!charge.knownPix && this.changedPix.size === 0) return [];
    return unique([...(charge.knownPix ?? []), ...this.changedPix.keys()])
      .map((pixId) => present(this.pix(pixId), "A charge's Pix"))
      .filter(({ roles }) => roles.some((role) => isSameCharge(role, id)))
      .map((pix) => asSeenBy(id, pix));
  }

  /** Runs the ledger on a charge with its new observations, and keeps the outcome. */
  settle<Outcome extends Settlement>(
    id: ChargeId,
    observed: ChargeState,
    run: (charge: ChargeState, pix: ChargePix[]) => Outcome,
  ): Outcome {
    const name = nameOf(id);
    const before = this.charge(id);
    const pix = this.pixOf(id, observed);
    const outcome = run(pix.length > MAX_LISTED_PIX ? { ...observed, crowded: true } : observed, pix);
    const { state, verdicts } = outcome;
    if (observed.knownPix || pix.length > 0) state.knownPix = pixToRemember(state, pix, verdicts);
    const earlier = this.charges.get(name);
    const hasStalePix = earlier?.hasStalePix || (before?.crowded && !isSameJson(basisOf(before), basisOf(state)));
    this.charges.set(name, {
      tenant: id.tenant,
      id: id.id,
      state,
      facts: earlier ? [...earlier.facts, ...outcome.facts] : outcome.facts,
      hasStalePix,
    });
    this.unsettled.delete(name);
    for (const [pixId, verdict] of verdicts) this.keepVerdict(id, present(this.pix(pixId), 'A judged Pix'), verdict);
    return outcome;
  }

  /** Settles each charge that the changes so far concern. */
  settleRest(): void {
    for (let round = 0; round < MAX_ROUNDS && this.unsettled.size > 0; round++) {
      const charges = [...this.unsettled.values()];
      this.source.expectCharges(charges);
      for (const id of charges) this.settle(id, present(this.charge(id), 'A linked charge'), settle);
    }
  }

  /** A Pix may be stored only under the locks of all its charges. */
  expectChargesOfChangedPix(): void {
    if (this.changedPix.size > 0)
      this.source.expectCharges([...this.changedPix.values()].flatMap(({ roles }) => roles));
  }

  private keepVerdict(charge: ChargeId, pix: Pix, verdict: Verdict): void {
    const known = present(
      pix.roles.find((role) => isSameCharge(role, charge)),
      'A role',
    );
    const disputed = (hasMed(pix) && this.source.hasMedCase(charge)) || undefined;
    const role = { ...known, ...verdict, disputed };
    if (isSameJson(role, known)) return;
    this.changedPix.set(pix.id, { ...pix, roles: pix.roles.map((each) => (each === known ? role : each)) });
    if (isSameJson(role.reported, known.reported)) return;
    for (const other of pix.roles) if (other !== known) this.unsettle(other);
  }
}

/** The first Pix of a charge, and any later one that pays it, is named for it or has a refund reported on it. */
function pixToRemember(charge: ChargeState, pix: ChargePix[], verdicts: Map<string, Verdict>): string[] {
  const matters = ({ id, endToEndId }: Pix): boolean => {
    const verdict = verdicts.get(id);
    const isListed = charge.knownPix?.includes(id) || charge.namedPix?.includes(endToEndId ?? id);
    return Boolean(isListed || verdict?.pays || verdict?.reported.length);
  };
  return pix.filter((each, at) => at < MAX_LISTED_PIX || matters(each)).map(({ id }) => id);
}
