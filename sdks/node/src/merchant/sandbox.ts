import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

/** Makes real test events. It needs a test key. Amounts are whole cents. */
export class Sandbox extends Resource {
  createCharge(body: api.SandboxCharge): Promise<api.Charge> {
    return this.transport.call('createTestCharge', { body });
  }

  payCharge(id: string): Promise<api.Charge> {
    return this.transport.call('payTestCharge', { id });
  }

  expireCharge(id: string): Promise<api.Charge> {
    return this.transport.call('expireTestCharge', { id });
  }

  failCharge(id: string): Promise<api.Charge> {
    return this.transport.call('failTestCharge', { id });
  }

  /** Refunds `amount`, or all that is left. */
  refundCharge(id: string, body: api.SandboxRefund = {}): Promise<api.Charge> {
    return this.transport.call('refundTestCharge', { id, body });
  }

  /** Opens a MED case. With `outcome`, also closes it. */
  disputeCharge(id: string, body: api.SandboxDispute = {}): Promise<api.MedCase> {
    return this.transport.call('disputeTestCharge', { id, body });
  }

  /** Closes a MED case that `disputeCharge` left open. */
  closeDispute(medCaseId: string, body: api.SandboxDisputeClosing): Promise<api.MedCase> {
    return this.transport.call('closeTestDispute', { id: medCaseId, body });
  }

  /** Simulates a payout to its end, which is `paid` by default. */
  createPayout(body: api.SandboxPayout = {}): Promise<api.Payout> {
    return this.transport.call('simulatePayout', { body });
  }

  scenarios(): Promise<api.ScenarioList> {
    return this.transport.call('listScenarios', {});
  }

  /** Plays one of `scenarios()`, such as `late-payment`. */
  runScenario(name: string, body: api.ScenarioRequest = {}): Promise<api.ScenarioRun> {
    return this.transport.call('runScenario', { name, body });
  }

  /** Makes whatever payment it takes to send one event of the catalog. */
  triggerEvent(body: api.SandboxEvent): Promise<api.SandboxEventRun> {
    return this.transport.call('triggerTestEvent', { body });
  }

  /** A test payment's events and their deliveries, and why an event had none. */
  timeline(id: string): Promise<api.SandboxTimeline> {
    return this.transport.call('getTestTimeline', { id });
  }
}
