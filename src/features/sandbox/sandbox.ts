import type { Context } from '../../context.js';
import { present } from '../../core/collections.js';
import { fieldError, stateConflict } from '../../core/errors.js';
import { type JsonObject, parseJson } from '../../core/json.js';
import type { ScenarioName } from '../../core/vocabulary.js';
import { spelled } from '../../dialects/catalog.js';
import type { ResourceKind } from '../../payments/facts.js';
import type { PublicCharge } from '../../payments/schemas.js';
import { readPayment } from '../../publishing/payment-reads.js';
import {
  chargeCreated,
  chargePaid,
  chargeRefunded,
  dispute,
  disputeClosed,
  type Outcome,
  payout,
  SCENARIOS,
  type Step,
  storyLike,
} from './stories.js';

const USUAL_AMOUNT = 9990;

const idOf = (steps: Step[]): string => present(steps[0], 'A step').data.id;

/** One tenant's test payments. They are reports like any other, so they meet the same rules and get the same bodies. */
export class Sandbox {
  constructor(
    private readonly context: Pick<Context, 'clock' | 'store' | 'tenantCache' | 'publisher'>,
    private readonly tenant: number,
  ) {}

  async createCharge(details: Parameters<typeof chargeCreated>[0]) {
    const created = chargeCreated(details);
    await this.play([created]);
    return this.read('charge', created.data.id);
  }

  async endCharge(id: string, type: 'charge.paid' | 'charge.expired' | 'charge.failed') {
    const charge = await this.read('charge', id);
    const [result] = await this.play([type === 'charge.paid' ? chargePaid(charge, this.now) : { type, data: { id } }]);
    if (result?.outcome === 'ignored') throw stateConflict(result.reason ?? '');
    return this.read('charge', id);
  }

  async refundCharge(id: string, { amount, reason }: { amount?: number; reason?: string }) {
    const charge = await this.paidCharge(id);
    await this.play([
      chargeRefunded(charge, this.now, { amount: amount ?? charge.amount - charge.amount_refunded, reason }),
    ]);
    return this.read('charge', id);
  }

  async disputeCharge(id: string, { outcome, ...details }: { reason?: string; outcome?: Outcome }) {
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

  async closeDispute(id: string, outcome: Outcome) {
    const { updated_at } = await this.read('med_case', id);
    // The rules ignore an update that is not newer than the case.
    await this.play([disputeClosed(id, outcome, Math.max(this.now, Date.parse(updated_at) + 1))]);
    return this.read('med_case', id);
  }

  /** Makes an event by its name in the tenant's dialect, or by its report's, with the events that lead up to it. */
  async trigger(typed: string, amount = USUAL_AMOUNT) {
    const { brand } = await this.context.tenantCache.current(this.tenant);
    const name = spelled(brand, typed);
    const samples = [...brand.catalog.values()];
    const sample = brand.catalog.get(name) ?? samples.find(({ reportType }) => reportType === name);
    if (!sample) {
      const names = samples.filter(({ retired }) => !retired).map((each) => each.name);
      throw fieldError(400, 'UNKNOWN_EVENT_TYPE', 'type', `must be one of ${names.join(', ')}`);
    }
    return { type: name, ...(await this.tell(storyLike(sample.fact)(amount, this.now))) };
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
    return { scenario, ...(await this.tell(SCENARIOS[scenario].story(amount, this.now))) };
  }

  private async tell(steps: Step[]) {
    return { resourceId: idOf(steps), events: (await this.play(steps)).flatMap(({ events }) => events) };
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
    if (!holdsMoney)
      throw stateConflict(`The charge is ${charge.status}. Only a paid one can be refunded or disputed.`);
    return charge;
  }

  private async play(steps: Step[]) {
    const { id } = await this.context.tenantCache.current(this.tenant);
    this.context.publisher.refuseIfSandboxFull(this.tenant);
    return this.context.publisher.report(...steps.map((step) => ({ ...step, tenant: id, test: true })));
  }
}
