import type { Context } from '../../context.js';
import { groupBy, unique } from '../../core/collections.js';
import { ApiError } from '../../core/errors.js';
import { Pace } from '../../core/pace.js';
import { namesObservedIn, type Sender, setAside } from '../../payments/ledger/callbacks.js';
import { isReferenceName, matchOf, referenceName, rolesOf } from '../../payments/ledger/links.js';
import { blankPix, type ObservationOfPix, referencesIn, withObservation } from '../../payments/ledger/pix.js';
import type { ChargeEndingObservation, InvalidPixObservation, LedgerObservation } from '../../payments/observations.js';
import { type Command, type CommandResult, scopeOf } from '../../publishing/commands.js';
import type { Reader } from '../../store/driver.js';
import { findLinks } from '../../store/links.js';
import { pixByIds } from '../../store/pix.js';
import type { ProviderRow } from '../../store/providers.js';
import { enterInChunks } from './chunks.js';

type Parts = Pick<Context, 'store' | 'publisher' | 'providerLines' | 'config'>;

/**
 * A callback may repeat a Pix and its refunds, and each of those mentions is work. One Pix may have as many mentions as
 * `limits.refunds` allows refunds, and this many more.
 */
const SPARE_MENTIONS = 500;

/** Roughly what each refund's event weighs. It keeps a Pix with hundreds of them from sharing a commit with many more. */
const BYTES_OF_A_REFUND = 2048;

const isAboutPix = (observation: LedgerObservation): observation is ObservationOfPix =>
  observation.kind !== 'invalid' && observation.kind !== 'charge_ending';

const refundsIn = (observation: ObservationOfPix): number =>
  observation.kind === 'med_notice' ? 0 : (observation.refunds?.length ?? 0);

const mentionsIn = (group: ObservationOfPix[]): number =>
  group.reduce((sum, each) => sum + Math.max(1, refundsIn(each)), 0);

/** The last of each is kept, since a later status replaces an earlier one. */
async function distinct(group: ObservationOfPix[]): Promise<ObservationOfPix[]> {
  const [pace, byText] = [new Pace(), new Map<string, ObservationOfPix>()];
  for (const each of group.toReversed()) {
    const text = JSON.stringify(each);
    byText.set(text, each);
    await pace.after(text.length);
  }
  return [...byText.values()].reverse();
}

/** Gathers what one callback says of each Pix. */
function groupedByPix(observations: ObservationOfPix[]): ObservationOfPix[][] {
  const endToEndIds = new Map(
    observations.flatMap(({ paymentId, endToEndId }) => (paymentId && endToEndId ? [[paymentId, endToEndId]] : [])),
  );
  const nameOf = ({ endToEndId, paymentId, txid }: ObservationOfPix) =>
    endToEndId ?? endToEndIds.get(paymentId ?? '') ?? paymentId ?? txid;
  return [...groupBy(observations, nameOf).values()];
}

/**
 * Tenants are locked first of all, so each command says ahead which charges it expects to change. This reads without
 * locks: a guess that turns out wrong only costs the commit a second try.
 */
async function pixCommands(reader: Reader, sender: Sender, groups: ObservationOfPix[][]): Promise<Command[]> {
  const namesOf = (group: ObservationOfPix[]): string[] => group.flatMap((each) => namesObservedIn(sender.id, each));
  const links = new Map((await findLinks(reader, unique(groups.flatMap(namesOf)))).map((link) => [link.name, link]));
  const idsOf = (group: ObservationOfPix[]): string[] =>
    namesOf(group).flatMap((name) => (isReferenceName(name) ? [] : (links.get(name)?.pix ?? [])));
  const stored = new Map((await pixByIds(reader, unique(groups.flatMap(idsOf)))).map((pix) => [pix.id, pix]));
  return groups.map((group) => {
    const known = stored.get(idsOf(group)[0] ?? '') ?? blankPix(group[0]?.paymentId ?? '', 0, sender.id);
    const identities = group.map(
      (each): ObservationOfPix => (each.kind === 'med_notice' ? each : { ...each, refunds: [] }),
    );
    const roles = rolesOf(identities.reduce(withObservation, known), (name) => links.get(name));
    return { action: 'observePix', sender, observations: group, ...scopeOf([...roles, ...known.roles]) };
  });
}

async function otherCommands(
  reader: Reader,
  sender: Sender,
  observations: (InvalidPixObservation | ChargeEndingObservation)[],
): Promise<Command[]> {
  const names = observations.flatMap((each) => (each.kind === 'invalid' ? [] : referencesIn(each).map(referenceName)));
  const links = new Map((await findLinks(reader, unique(names))).map((link) => [link.name, link]));
  return observations.map((observation) => {
    const identity = { txid: observation.txid ?? null, references: referencesIn(observation), provider: sender.id };
    const match = observation.kind === 'charge_ending' && matchOf(identity, (name) => links.get(name));
    return { action: 'observe', sender, observation, ...scopeOf(match ? [match] : []) };
  });
}

/** A Pix that meets a fault of ours goes to the desk, since the provider's retries would meet the same fault. */
async function submit({ publisher }: Parts, command: Command): Promise<CommandResult> {
  const mentions = command.action === 'observePix' ? mentionsIn(command.observations) : 1;
  const result = await publisher.submit(command, (mentions - 1) * BYTES_OF_A_REFUND);
  if (!(result instanceof ApiError && result.code === 'INTERNAL_ERROR' && command.action === 'observePix'))
    return result;
  const reason = "It could not be applied. The server's log has the cause";
  const observation = setAside(command.observations, reason);
  const second = await publisher.submit({ action: 'observe', sender: command.sender, observation, ...scopeOf([]) });
  return second instanceof ApiError ? second : { ...second, reason };
}

/**
 * Enters a provider's observations in the ledger, and resolves once they are on disk and applied. It is safe to repeat.
 * It gives the reason for each Pix that it had to set aside. It throws a 503 if the store is away, and a dialect's failure
 * after it has applied all that it can.
 */
export async function recordObservations(
  context: Parts,
  { id: providerId, revokedAt, pixKeys }: ProviderRow,
  observations: LedgerObservation[],
): Promise<string[]> {
  if (observations.length === 0) return [];
  const reader = context.store.quickReader;
  const sender = { id: providerId, pixKeys, revoked: revokedAt !== null };
  const reasons: string[] = [];
  let failure: ApiError | undefined;
  async function enter(commands: Command[]): Promise<void> {
    for (const result of await Promise.all(commands.map((command) => submit(context, command)))) {
      if (result instanceof ApiError && result.statusCode === 503) throw result;
      if (result instanceof ApiError) failure ??= result;
      else if (result.reason) reasons.push(result.reason);
    }
  }
  // All that a callback says of one Pix goes in one commit, where each mention is merged with all of its refunds.
  const maxMentions = context.config.limits.refunds + SPARE_MENTIONS;
  const groups: ObservationOfPix[][] = [];
  for (const all of groupedByPix(observations.filter(isAboutPix))) {
    const group = mentionsIn(all) > maxMentions ? await distinct(all) : all;
    if (mentionsIn(group) <= maxMentions) groups.push(group);
    else reasons.push(`It has more than the limit of ${maxMentions} items and refunds about one Pix (limits.refunds)`);
  }
  const enterPix = async (chunk: ObservationOfPix[][]) => enter(await pixCommands(reader, sender, chunk));
  await enterInChunks(context, providerId, groups, enterPix, mentionsIn);
  const others = observations.filter((each) => each.kind === 'invalid' || each.kind === 'charge_ending');
  await enterInChunks(context, providerId, others, async (chunk) => enter(await otherCommands(reader, sender, chunk)));
  if (failure) throw failure;
  return reasons;
}
