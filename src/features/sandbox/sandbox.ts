import type { Context } from '../../context.js';
import { present } from '../../core/collections.js';
import { ApiError } from '../../core/errors.js';
import { type JsonObject, parseJson } from '../../core/json.js';
import type { ScenarioName } from '../../core/vocabulary.js';
import type { ResourceKind } from '../../payments/facts.js';
import type { MedCaseData, PublicCharge } from '../../payments/schemas.js';
import { readPayment } from '../../publishing/payment-reads.js';
import { chargeCreated, chargePaid, chargeRefunded, dispute, payout, SCENARIOS, type Step } from './stories.js';

const USUAL_AMOUNT = 9990;

const refused = (message: string): ApiError => new ApiError(409, 'CONFLICT', message);

const idOf = (steps: Step[]): string => present(steps[0], 'A step').data.id;

/** One tenant's test payments. They are reports like any other, so they meet the same rules and get the same bodies. */
export class Sandbox {
  constructor(
    private readonly context: Context,
    private readonly tenant: number,
  ) {}

  async createCharge(details: Parameters<typeof chargeCreated>[0]) {
    const created = chargeCreated(details);
    await this.play([created]);
    return this.read('charge', created.data.id);
  }

  async endCharge(id: string, type: 'charge.paid' | 'charge.expired' | 'charge.failed') {
    await this.read('charge', id);
    const [result] = await this.play([type === 'charge.paid' ? chargePaid(id, this.now) : { type, data: { id } }]);
    if (result?.outcome === 'ignored') throw refused(result.reason ?? '');
    return this.read('charge', id);
  }

  async refundCharge(id: string, { amount, reason }: { amount?: number; reason?: string }) {
    const charge = await this.paidCharge(id);
    await this.play([
      chargeRefunded(id, this.now, { amount: amount ?? charge.amount - charge.amount_refunded, reason }),
    ]);
    return this.read('charge', id);
  }

  async disputeCharge(
    id: string,
    { outcome, ...details }: { reason?: string; outcome?: NonNullable<MedCaseData['money_outcome']> },
  ) {
    const charge = await this.paidCharge(id);
    const charge_metadata = charge.metadata && (parseJson(charge.metadata.text) as JsonObject);
    const ofCharge = {
      currency: charge.currency,
      customer_name: charge.customer?.name ?? null,
      charge_metadata: charge_metadata ?? null,
    };
    const steps = dispute(charge, this.now, outcome ? [outcome] : [], { ...ofCharge, ...details });
    await this.play(steps);
    return this.read('med_case', idOf(steps));
  }

  async simulatePayout({
    outcome = 'paid',
    amount = USUAL_AMOUNT,
    ...details
  }: Parameters<typeof payout>[0] & { outcome?: Parameters<typeof payout>[1] }) {
    const steps = payout({ ...details, amount }, outcome);
    await this.play(steps);
    return this.read('payout', idOf(steps));
  }

  async runScenario(scenario: ScenarioName, amount = USUAL_AMOUNT) {
    const steps = SCENARIOS[scenario].story(amount, this.now);
    return { scenario, resourceId: idOf(steps), events: (await this.play(steps)).flatMap(({ events }) => events) };
  }

  private get now(): number {
    return this.context.clock.now();
  }

  private read<Kind extends ResourceKind>(kind: Kind, id: string) {
    return readPayment(this.context.store.reader, { tenant: this.tenant, test: true, kind, id });
  }

  private async paidCharge(id: string): Promise<PublicCharge> {
    const charge = await this.read('charge', id);
    const holdsMoney =
      charge.status === 'paid' || (charge.status === 'disputed' && charge.amount_refunded < charge.amount);
    if (!holdsMoney) throw refused(`The charge is ${charge.status}. Only a paid one can be refunded or disputed.`);
    return charge;
  }

  private async play(steps: Step[]) {
    const { id } = await this.context.tenantCache.current(this.tenant);
    this.context.publisher.refuseIfFull();
    return this.context.publisher.report(...steps.map((step) => ({ ...step, tenant: id, test: true })));
  }
}
