import type { CatalogEntry, ScenarioName } from '../api/types';
import { t } from '.';

function familyOf(eventName: string): string {
  const prefix = eventName.split('.')[0] ?? '';
  const families: Record<string, string> = {
    charge: t('Charges'),
    deposit: t('Deposits'),
    payout: t('Payouts'),
    med_case: t('Disputes (MED)'),
    med: t('Disputes (MED)'),
    kyc: t('Account and KYC'),
    tenant: t('Account and KYC'),
  };
  return Object.hasOwn(families, prefix) ? (families[prefix] as string) : t('Other events');
}

export function byFamily(catalog: CatalogEntry[]): [family: string, entries: CatalogEntry[]][] {
  const families = new Set(catalog.map(({ name }) => familyOf(name)));
  return [...families].map((family) => [family, catalog.filter(({ name }) => familyOf(name) === family)]);
}

/** An operator's own event types keep the description that it gave them. */
export function describeEvent({ name, description }: CatalogEntry): string {
  const descriptions = new Map([
    ['charge.created', t('A charge was created and awaits payment.')],
    ['charge.updated', t('A pending charge was revised. The highest revision stands.')],
    ['charge.paid', t('A charge was paid. This may follow an expiry.')],
    ['charge.failed', t('A charge ended unpaid. Its status says why.')],
    ['charge.cancelled', t('A charge was cancelled.')],
    ['charge.expired', t('A charge expired unpaid.')],
    ['charge.refunded', t('A charge was refunded, in whole or in part.')],
    ['deposit.pending', t('A deposit was created and awaits payment.')],
    ['deposit.paid', t('The customer paid the Pix.')],
    ['deposit.cancelled', t('A deposit expired, failed or was cancelled.')],
    ['deposit.refunded', t('A deposit was refunded in full.')],
    ['payout.created', t('A payout was requested.')],
    ['payout.pending_approval', t('A payout awaits approval.')],
    ['payout.approved', t('A payout was approved and is on its way.')],
    ['payout.pending', t('A payout was approved and is on its way.')],
    ['payout.paid', t('A payout reached its recipient.')],
    ['payout.failed', t('A payout did not go through.')],
    ['payout.cancelled', t('A payout was cancelled.')],
    ['payout.returned', t('A payout came back. This may follow its payment.')],
    ['med_case.created', t('A Pix dispute was opened.')],
    ['med_case.updated', t('A Pix dispute changed.')],
    ['med.resolved', t('The money in a dispute was decided.')],
    ['kyc.submitted', t('Identity documents were sent for review.')],
    ['kyc.approved', t('The identity check was approved.')],
    ['kyc.rejected', t('The identity check was rejected.')],
    ['tenant.created', t('The account was created.')],
    ['tenant.updated', t('The account changed.')],
    ['endpoint.failing', t('An endpoint keeps failing.')],
    ['endpoint.recovered', t('A failing endpoint works again, or is no longer in use.')],
    ['delivery.exhausted', t('Deliveries ran out of attempts.')],
    ['endpoint.disabled', t('An endpoint answered 410, and was deactivated.')],
    ['dialect.failed', t('A brand’s own dialect failed on an event.')],
    ['pix.invalid', t('A Pix could not be read.')],
    ['provider.rejected', t('Callbacks failed their provider’s check.')],
    ['callback.unread', t('Callbacks were stored without being understood.')],
    ['provider.callback', t('A provider sent a notice for your backend.')],
    ['payment.changed', t('A provider, the desk or an expiry changed a payment.')],
    ['pix.held', t('A Pix was held.')],
    ['pix.unmatched', t('A Pix matches no charge.')],
  ]);
  return descriptions.get(name) ?? description;
}

export function describeScenario(name: ScenarioName): [title: string, story: string] {
  const scenarios: Record<ScenarioName, [string, string]> = {
    'late-payment': [t('Late payment'), t('A charge expires, and is paid afterwards.')],
    'partial-refunds': [t('Partial refunds'), t('A paid charge is refunded in parts.')],
    'payer-mismatch': [t('Wrong payer'), t('Another CPF pays, and the Pix goes back.')],
    'med-won': [t('Dispute won'), t('A MED ends with the money back with you.')],
    'med-lost': [t('Dispute lost'), t('A MED ends with the money debited.')],
    'med-corrected': [t('Dispute corrected'), t('A MED is decided, then its outcome changes.')],
    'payout-failed': [t('Failed payout'), t('A payout is approved, then fails.')],
  };
  return scenarios[name];
}
