import { unique } from '../core/collections.js';
import { stateIf, summaryOf } from '../payments/kinds.js';
import { invalidPixId, namesObservedIn } from '../payments/ledger/callbacks.js';
import type { LedgerSource } from '../payments/ledger/draft.js';
import { isReferenceName, type Link, linkNamesOf, referenceName } from '../payments/ledger/links.js';
import { type ChargeId, hasMed, referencesIn } from '../payments/ledger/pix.js';
import { namesClaimedBy, newPayoutReference } from '../payments/ledger/reports.js';
import { findLinks, lockLinks } from '../store/links.js';
import { lockPix, type StoredPix } from '../store/pix.js';
import { medCasesNaming, type Resource, type ResourceRef } from '../store/resources.js';
import type { Transaction } from '../store/transaction.js';
import { type Command, liveCharge, type Needs, resourceName, resourceOf } from './commands.js';

/** Each payment that was asked for, by its name. One that does not exist is there as undefined. */
export type Resources = Map<string, Resource | undefined>;

/** The links and Pix that a group of commands can touch. One that does not exist is there as undefined. */
export interface LedgerSnapshot {
  links: Map<string, Link | undefined>;
  /** The links that may be changed. The others were only read. */
  lockedLinks: Set<string>;
  pix: Map<string, StoredPix | undefined>;
  /** The names of the charges that have a MED case. It is read only if a Pix has a MED. */
  disputedCharges: Set<string>;
}

/** A plan has come upon rows that were not read. Locking them now would break the order of locks. */
export class NotLoaded extends Error {
  constructor(readonly needs: Partial<Needs>) {
    super('The plan needs rows that it has not locked');
  }
}

/** The links that a command may change, and among them those whose Pix it may link anew. */
function linksOf(command: Command, resources: Resources): { names: string[]; withPix: string[] } {
  if (command.action === 'observePix') {
    const names = command.observations.flatMap((seen) => namesObservedIn(command.sender.id, seen));
    // A Pix with an end-to-end id needs none of the others that share its txid, which keeps a static code's cost constant.
    const isFoundByTxid = command.observations.some(({ endToEndId, txid }) => !endToEndId && txid);
    return { names, withPix: isFoundByTxid ? names : names.filter((name) => !isReferenceName(name)) };
  }
  if (command.action === 'observe' && command.observation.kind === 'charge_ending')
    return { names: referencesIn(command.observation).map(referenceName), withPix: [] };
  const ref = command.action === 'report' && !command.report.test && resourceOf(command);
  if (!ref) return { names: [], withPix: [] };
  const known = resources.get(resourceName(ref))?.payment;
  const { content } = command.report;
  if (content.kind === 'charge') {
    const names = namesClaimedBy(stateIf('charge', known), content);
    return { names, withPix: names };
  }
  const reference = content.kind === 'payout' && newPayoutReference(stateIf('payout', known), content.data);
  return { names: reference ? [referenceName(reference)] : [], withPix: [] };
}

function pixNamedBy(command: Command): string[] {
  if (command.action === 'observe' && command.observation.kind === 'invalid')
    return [invalidPixId(command.observation)];
  return command.needs?.pix ?? [];
}

const tellsOfMed = (command: Command): boolean =>
  command.action === 'observePix' &&
  command.observations.some((seen) => seen.kind === 'med_notice' || hasMed({ refunds: seen.refunds ?? [] }));

function keyed<Value>(
  keys: string[],
  values: Value[],
  keyOf: (value: Value) => string,
): Map<string, Value | undefined> {
  const map = new Map<string, Value | undefined>();
  for (const key of keys) map.set(key, undefined);
  for (const value of values) map.set(keyOf(value), value);
  return map;
}

const neededLinks = (commands: Command[]): string[] => commands.flatMap(({ needs }) => needs?.links ?? []);

async function lockNamed(transaction: Transaction, names: string[]): Promise<LedgerSnapshot['links']> {
  return keyed(names, await lockLinks(transaction, names), ({ name }) => name);
}

/** Locks the links that the commands name. That needs no stored payment, so it shares a round trip with reading those. */
export function lockNamedLinks(transaction: Transaction, commands: Command[]): Promise<LedgerSnapshot['links']> {
  const unknown: Resources = new Map();
  return lockNamed(
    transaction,
    unique([...commands.flatMap((command) => linksOf(command, unknown).names), ...neededLinks(commands)]),
  );
}

/** Locks the remaining links and then Pix, after the caller has locked the tenants. Most reports cost no read here. */
export async function lockLedger(
  transaction: Transaction,
  commands: Command[],
  refs: ResourceRef[],
  resources: Resources,
  links: LedgerSnapshot['links'],
): Promise<LedgerSnapshot> {
  const wanted = commands.map((command) => linksOf(command, resources));
  const needed = neededLinks(commands);
  // Only a payment that changes its receiver has any: it claims its earlier names anew.
  const remaining = unique(wanted.flatMap(({ names }) => names.filter((name) => !links.has(name))));
  for (const [name, link] of await lockNamed(transaction, remaining)) links.set(name, link);
  const lockedLinks = new Set(links.keys());

  const listed = [...wanted.flatMap(({ withPix }) => withPix), ...needed].flatMap((name) => links.get(name)?.pix ?? []);
  const touched = new Set([...listed, ...commands.flatMap(pixNamedBy)]);
  const known = [...resources.values()].flatMap((resource) => stateIf('charge', resource?.payment)?.knownPix ?? []);
  const ids = unique([...touched, ...known]);
  const found = await lockPix(transaction, ids);

  // These need no lock: whoever adds a claim to one goes on to lock its Pix, and so waits for this transaction.
  const others = unique(found.filter(({ id }) => touched.has(id)).flatMap(linkNamesOf)).filter(
    (name) => !links.has(name),
  );
  const needsCases = found.some(hasMed) || commands.some(tellsOfMed);
  const [otherLinks, cases] = await Promise.all([
    findLinks(transaction, others),
    medCasesNaming(transaction, needsCases ? refs : []),
  ]);
  for (const [name, link] of keyed(others, otherLinks, ({ name }) => name)) links.set(name, link);
  const disputed = cases.map(({ tenant, test, payment }) =>
    resourceName({ tenant, test, kind: 'charge', id: summaryOf(payment).chargeId ?? '' }),
  );
  return { links, lockedLinks, pix: keyed(ids, found, ({ id }) => id), disputedCharges: new Set(disputed) };
}

/** The snapshot as the ledger reads it. `newlyDisputed` is the charge whose MED case is being reported. */
export function ledgerSourceOf(
  { resources, links, pix, disputedCharges }: LedgerSnapshot & { resources: Resources },
  newlyDisputed?: string,
): LedgerSource {
  const nameOf = (charge: ChargeId): string => resourceName(liveCharge(charge));
  function loaded<Value>(map: Map<string, Value>, key: string, needs: () => Partial<Needs>): Value | undefined {
    const value = map.get(key);
    if (value === undefined && !map.has(key)) throw new NotLoaded(needs());
    return value;
  }
  return {
    charge: (id) => stateIf('charge', loaded(resources, nameOf(id), () => ({ charges: [id] }))?.payment),
    pix: (id) => loaded(pix, id, () => ({ pix: [id] })),
    link: (name) => loaded(links, name, () => ({ links: [name] })),
    hasMedCase: (id) => nameOf(id) === newlyDisputed || disputedCharges.has(nameOf(id)),
    expectCharges(wanted) {
      const charges = wanted.filter((id) => !resources.has(nameOf(id)));
      if (charges.length > 0) throw new NotLoaded({ charges });
    },
  };
}
