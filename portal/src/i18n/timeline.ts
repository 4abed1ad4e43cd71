import type { IgnoredCode, UnsentCode } from '../api/types';
import { language, t } from '.';

export function explainUnsent(code: UnsentCode): string {
  const reasons: Record<UnsentCode, string> = {
    no_endpoint: t('The account had no endpoint'),
    not_subscribed: t('No endpoint subscribed to this event'),
    inactive: t('The endpoints that subscribed to it were inactive'),
    other_mode: t('The endpoints that subscribed to it took only events of the other mode (test or live)'),
    filtered: t('The endpoints that subscribed to it have a filter that this payment did not pass'),
    silent: t('It was reported as silent: announced before the cut-over'),
    past_retention: t('Its deliveries have passed retention'),
  };
  return reasons[code];
}

/** In English the server's own sentence is the more exact. */
export function explainIgnored({ code, reason }: { code: IgnoredCode; reason: string }): string {
  const reasons: Record<IgnoredCode, string> = {
    no_event: t('This account’s format has no event for this'),
    silent: t('It was reported as silent: announced before the cut-over'),
    not_pending: t('The payment had already moved on'),
    outdated: t('A newer state was already known'),
    refunded_in_full: t('The charge was already refunded'),
    pix_returned: t('The money had already gone back to the payer'),
    cash_or_med: t('A refund of cash or by a MED does not change the charge'),
    other_pix: t('The refund is of a Pix that did not pay the charge'),
    other: t('The payment rules send no event for this'),
  };
  return language.get() === 'en' ? reason : reasons[code];
}
