import type { Callback, Pix, PixReason, PixStatus } from '../api/types';
import type { Tone } from '../ui/Notice';
import { t } from '.';

export function pixLooks(): Record<PixStatus, [Tone, string]> {
  return {
    held: ['warn', t('Held')],
    unmatched: ['info', t('Unmatched')],
    invalid: ['bad', t('Invalid')],
    applied: ['good', t('Applied')],
  };
}

/** Why a Pix does not simply pay its charge. Nothing for one that does. */
export function explainPix({ status, reason }: Pix): string | undefined {
  if (status === 'invalid') return t('It could not be read, so it pays nothing');
  const reasons: Record<PixReason, string> = {
    wrong_amount: t('The amount differs from the charge'),
    wrong_payer: t('The payer is not the expected one'),
    wrong_receiver: t('It went to another provider or Pix key than the charge’s'),
    provider_revoked: t('Its provider was revoked'),
    charge_refunded: t('The charge was already refunded'),
    paid_by_another_pix: t('Another Pix paid the charge'),
    taken_by_med: t('A MED took the money back before it paid the charge'),
    rules_changed: t('Since the upgrade, its refunds no longer agree with what the merchant was told'),
    dismissed: t('It was settled outside Arauto'),
    pays_two_charges: t('It was reported as the payment of two charges'),
    med_without_case: t('A MED touched it, and no dispute was reported'),
  };
  if (reason) return reasons[reason as PixReason];
  return status === 'unmatched' ? t('No charge matches it') : undefined;
}

/** A refund's status is in the API Pix's words. One that a provider made up is shown as it came. */
export function describeRefund(status: string): string {
  const words = new Map([
    ['DEVOLVIDO', t('returned')],
    ['EM_PROCESSAMENTO', t('in progress')],
    ['NAO_REALIZADO', t('not made')],
  ]);
  return words.get(status) ?? status;
}

export function explainUnread(code: Callback['reasonCode']): string {
  const reasons: Record<NonNullable<typeof code>, string> = {
    not_understood: t('Its format was not understood'),
    unknown_payout: t('It ends a payout that was not reported'),
    payout_refused: t('It contradicts what is known of its payout'),
    dialect_failed: t('The tenant’s dialect failed on it'),
  };
  return reasons[code ?? 'not_understood'];
}
