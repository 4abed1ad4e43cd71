import type { ReactNode } from 'react';
import type { Read } from '../../api/queries';
import type { EndpointPreview } from '../../api/types';
import { t } from '../../i18n';
import { Checkbox } from '../../ui/Fields';
import { Notice } from '../../ui/Notice';

// What a change will do, said before it is made. Every count comes from a dry run of the very request.

export function Consequences({ preview: { data, error } }: { preview: Read<EndpointPreview> }): ReactNode {
  // A request that would be refused says why once it is sent.
  if (error?.isUncertain)
    return <Notice tone="warn">{t('The effect on queued deliveries could not be checked.')}</Notice>;
  if (!data) return null;
  const { requeued, moved, cancelled, more, changesWebhookUrlSecret } = data;
  const lines = [
    requeued > 0 && t('Failing deliveries ({count}) go to the new URL as soon as you save.', { count: requeued }),
    moved > 0 && t('Queued deliveries that move to your other endpoints: {count}.', { count: moved }),
    cancelled > 0 &&
      t('Queued deliveries that are cancelled: {count}. You can replay them later.', { count: cancelled }),
    more && t('The queue is long, so these are only the first. The rest follow in the background.'),
    changesWebhookUrlSecret && t('Payments with their own webhook_url will be signed with another secret.'),
  ].filter((line) => line !== false);
  if (lines.length === 0) return null;
  return (
    <Notice tone={cancelled > 0 || changesWebhookUrlSecret ? 'warn' : 'info'} role="status">
      {lines.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </Notice>
  );
}

interface AdoptionProps {
  /** Of the request with `adoptFailing: true`. */
  preview: Read<EndpointPreview>;
  adopts: boolean;
  onChange(adopts: boolean): void;
}

/** For creating or reactivating. It starts unticked, so nothing moves unasked, and stays in sight once it is ticked. */
export function AdoptionChoice({ preview: { data }, adopts, onChange }: AdoptionProps): ReactNode {
  if (!adopts && !data?.adopted) return null;
  return (
    <Checkbox checked={adopts} onChange={onChange}>
      {t('Move failing deliveries here')}{' '}
      <span className="hint">
        {data && t('Failing on your other endpoints, and taken by this one: {count}.', { count: data.adopted })}
      </span>
    </Checkbox>
  );
}
