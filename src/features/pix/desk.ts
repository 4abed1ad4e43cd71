import type { Context } from '../../context.js';
import type { Actor } from '../../core/actor.js';
import { changesBetween } from '../../core/audit.js';
import { present } from '../../core/collections.js';
import { ApiError, notFound } from '../../core/errors.js';
import { isoTime } from '../../core/time.js';
import type { DeskAction } from '../../core/vocabulary.js';
import { pixName } from '../../payments/ledger/links.js';
import { isDismissed } from '../../payments/ledger/pix.js';
import { type Command, scopeOf } from '../../publishing/commands.js';
import type { PixView } from '../../publishing/pix-view.js';
import { publishIn } from '../../publishing/plan.js';
import { recordAudit } from '../../store/audit.js';
import { pixByIds, pixNamed, type StoredPix } from '../../store/pix.js';
import { pixViews } from './listing.js';

export interface DeskRequest {
  note: string;
  tenant?: string;
  chargeId?: string;
}

const AUDITED_AS = { accept: 'pix.accepted', dismiss: 'pix.dismissed', reopen: 'pix.reopened' } as const;

const audited = ({ status, reason, open, chargeId }: StoredPix) => ({ status, reason, open, chargeId });

/** Invalid items can share an end-to-end id with each other and with a Pix. The first that the action suits is meant. */
function meantBy(action: DeskAction, named: StoredPix[]): StoredPix | undefined {
  const suits = { accept: () => true, dismiss: ({ open }: StoredPix) => open, reopen: isDismissed }[action];
  return named.find(suits) ?? named[0];
}

/** Accepts, dismisses or reopens a Pix, in one commit with the events that follow. Gives the Pix as it then is. */
export async function decide(
  context: Pick<Context, 'store' | 'tenantCache' | 'clock'>,
  actor: Actor,
  action: DeskAction,
  name: string,
  { note, tenant: tenantId, chargeId }: DeskRequest,
): Promise<PixView> {
  const { store, tenantCache, clock } = context;
  const pix = meantBy(action, await pixNamed(store.quickReader, name));
  if (!pix) throw notFound('Pix');
  const tenant = tenantId === undefined ? undefined : await tenantCache.keyOf(tenantId);
  if (tenantId !== undefined && tenant === undefined) throw notFound('tenant');
  const named = tenant !== undefined && chargeId !== undefined ? [{ tenant, id: chargeId }] : [];
  const command: Command = {
    action: 'decide',
    pix: pix.id,
    decision: { action, note, by: actor.name, at: isoTime(clock.now()), tenant, chargeId },
    ...scopeOf([...named, ...pix.roles], [pix.id], [pixName(pix.id)]),
  };
  const decided = await store.write(async (transaction) => {
    const [result] = await publishIn(transaction, tenantCache, [command]);
    if (result instanceof ApiError) throw result;
    const after = present((await pixByIds(transaction, [pix.id]))[0], 'The Pix');
    if (result?.outcome === 'published') {
      const changes = changesBetween(audited(pix), audited(after));
      recordAudit(transaction, actor, {
        action: AUDITED_AS[action],
        tenant: after.tenant,
        target: after.endToEndId ?? after.id,
        changes,
      });
    }
    return after;
  });
  return present((await pixViews(store.quickReader, [decided]))[0], 'The Pix');
}
