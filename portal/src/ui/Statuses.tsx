import type { ReactNode } from 'react';
import type { Delivery, DeliveryStatus } from '../api/types';
import { t } from '../i18n';
import { Badge, type Tone } from './Notice';

export function DeliveryBadge({ delivery }: { delivery: Delivery }): ReactNode {
  if (delivery.status === 'CANCELLED' && delivery.supersededById) return <Badge>{t('Moved')}</Badge>;
  if (delivery.status === 'CANCELLED' && delivery.exhausted) return <Badge tone="bad">{t('Exhausted')}</Badge>;
  const looks: Record<DeliveryStatus, [Tone, string]> = {
    PENDING: ['neutral', t('Pending')],
    PROCESSING: ['info', t('Sending')],
    DELIVERED: ['good', t('Delivered')],
    FAILED: ['warn', t('Failing')],
    CANCELLED: ['neutral', t('Cancelled')],
  };
  const [tone, label] = looks[delivery.status];
  return <Badge tone={tone}>{label}</Badge>;
}

/** A firewall's challenge fails with a 2xx, so the status alone does not give the tone. */
export function HttpBadge({ statusCode, failed }: { statusCode: number | null; failed: boolean }): ReactNode {
  if (statusCode === null) return <Badge tone="bad">{t('No answer')}</Badge>;
  return <Badge tone={failed ? 'bad' : 'good'}>HTTP {statusCode}</Badge>;
}

export function TestBadge(): ReactNode {
  return <span className="badge outline">{t('Test')}</span>;
}

/** The status of a charge, payout or MED case. One that we have no word for shows as the API spells it. */
export function PaymentBadge({ status }: { status: string }): ReactNode {
  const looks = new Map<string, [Tone, string]>([
    ['pending', ['neutral', t('Pending')]],
    ['processing', ['info', t('Processing')]],
    ['paid', ['good', t('Paid')]],
    ['failed', ['bad', t('Failed')]],
    ['cancelled', ['neutral', t('Cancelled|payment')]],
    ['expired', ['neutral', t('Expired')]],
    ['refunded', ['info', t('Refunded')]],
    ['returned', ['warn', t('Returned')]],
    ['partially_completed', ['warn', t('Partly paid')]],
    ['open', ['warn', t('Still open')]],
    ['accepted', ['neutral', t('Accepted')]],
    ['rejected', ['neutral', t('Refused')]],
    ['closed', ['neutral', t('Closed')]],
    ['disputed', ['warn', t('Disputed')]],
  ]);
  const [tone, label] = looks.get(status) ?? ['neutral', status];
  return <Badge tone={tone}>{label}</Badge>;
}
