import { type ReactNode, useState } from 'react';
import { useRead, useWrite } from '../../api/queries';
import type { Charge, DeskAction, Pix, SearchResult } from '../../api/types';
import { t } from '../../i18n';
import { requiredError } from '../../i18n/errors';
import { formatMoney } from '../../lib/format';
import { path, withQuery } from '../../lib/url';
import { Dialog } from '../../ui/Dialog';
import { Search, TextField } from '../../ui/Fields';
import { Notice } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { PaymentBadge } from '../../ui/Statuses';
import { toast } from '../../ui/Toasts';
import { TenantName } from '../tenants/TenantFilter';

const MAX_CHOICES = 8;

interface Candidate {
  tenant: string;
  charge: Charge;
}

export function Decision({ action, pix, onClose }: { action: DeskAction; pix: Pix; onClose(): void }): ReactNode {
  const [note, setNote] = useState('');
  const [q, setQ] = useState(pix.chargeId ?? '');
  const [picked, setPicked] = useState<Pick<Pix, 'tenant' | 'chargeId'>>(pix);
  const isAccepting = action === 'accept';
  const found = useRead<SearchResult>(isAccepting && q ? withQuery('/admin/v1/search', { q }) : undefined);
  const candidates = (found.data?.data ?? [])
    .filter(({ kind, test }) => kind === 'charge' && !test)
    .map(({ tenant, state }): Candidate => ({ tenant, charge: state as unknown as Charge }));
  // Only a charge that is in sight can be the chosen one.
  const chosen = candidates
    .slice(0, MAX_CHOICES)
    .find(({ tenant, charge }) => tenant === picked.tenant && charge.id === picked.chargeId);

  const words: Record<DeskAction, [title: string, label: string, effect: string, done: string]> = {
    accept: [
      t('Accept this Pix'),
      t('Accept'),
      t('It becomes the payment of the charge, and the merchant is told that it is paid. This cannot be undone.'),
      t('Pix accepted'),
    ],
    dismiss: [
      t('Dismiss this Pix'),
      t('Dismiss'),
      t('For a Pix that was settled outside Arauto. It leaves the desk, and no money moves.'),
      t('Pix dismissed'),
    ],
    reopen: [
      t('Reopen this Pix'),
      t('Reopen'),
      t('It returns to the desk, and can pay a charge again.'),
      t('Pix reopened'),
    ],
  };
  const [title, label, effect, done] = words[action];
  const write = useWrite(
    () => [
      'POST',
      path`/admin/v1/pix/${pix.id}/${action}`,
      { note, tenant: chosen?.tenant, chargeId: chosen?.charge.id },
    ],
    () => {
      onClose();
      toast(done);
    },
  );
  const reasons = isAccepting
    ? { CONFLICT: t('That charge is already paid or refunded, or this Pix has gone back or pays another.') }
    : undefined;

  return (
    <Dialog
      title={title}
      onClose={onClose}
      submit={{ label, write, reasons, fields: ['note'], disabled: isAccepting && !chosen }}
      pinned={chosen && <Mismatch pix={pix} charge={chosen.charge} />}
    >
      <p>
        {pix.amount !== null && <strong>{formatMoney(pix.amount)} </strong>}
        <code className="muted">{pix.endToEndId}</code>
      </p>
      <p>{effect}</p>
      {isAccepting && <Search label={t('Find the charge by order, id or CPF')} value={q} onSearch={setQ} />}
      {isAccepting && q && (
        <Loaded query={found}>
          {() => (
            <Choices
              candidates={candidates}
              chosen={chosen}
              onChoose={({ tenant, charge }) => setPicked({ tenant, chargeId: charge.id })}
            />
          )}
        </Loaded>
      )}
      <TextField
        label={t('Note')}
        hint={t('Why, for whoever reads this later. It is kept for good, so leave personal data out.')}
        value={note}
        onChange={setNote}
        error={requiredError(write.error, 'note', note)}
      />
    </Dialog>
  );
}

interface ChoicesProps {
  candidates: Candidate[];
  chosen: Candidate | undefined;
  onChoose(candidate: Candidate): void;
}

function Choices({ candidates, chosen, onChoose }: ChoicesProps): ReactNode {
  if (candidates.length === 0) return <p className="muted">{t('No live charge matches.')}</p>;
  return (
    <fieldset className="choices" aria-label={t('Charge')}>
      {candidates.slice(0, MAX_CHOICES).map((candidate) => {
        const { tenant, charge } = candidate;
        return (
          <label key={`${tenant} ${charge.id}`} className="checkbox">
            <input type="radio" name="charge" checked={candidate === chosen} onChange={() => onChoose(candidate)} />
            <span>
              <strong>{formatMoney(charge.amount, charge.currency)}</strong> <PaymentBadge status={charge.status} />{' '}
              {charge.external_id}
              <span className="hint">
                <TenantName id={tenant} /> · {[charge.id, charge.customer?.name].filter(Boolean).join(' · ')}
              </span>
            </span>
          </label>
        );
      })}
      {candidates.length > MAX_CHOICES && <p className="hint">{t('More match. Narrow the search to see them.')}</p>}
    </fieldset>
  );
}

function Mismatch({ pix: { amount }, charge }: { pix: Pix; charge: Charge }): ReactNode {
  if (amount === null || amount === charge.amount) return null;
  const difference = formatMoney(Math.abs(amount - charge.amount));
  return (
    <Notice tone="warn" role="status">
      {amount < charge.amount
        ? t('The Pix is {difference} short of this charge.', { difference })
        : t('The Pix is {difference} more than this charge.', { difference })}
    </Notice>
  );
}
