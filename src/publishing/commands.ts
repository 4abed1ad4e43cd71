import type { ApiError } from '../core/errors.js';
import type { Sender } from '../payments/ledger/callbacks.js';
import type { DeskDecision } from '../payments/ledger/decisions.js';
import type { ChargeId, ObservationOfPix } from '../payments/ledger/pix.js';
import type { ChargeEndingObservation, InvalidPixObservation } from '../payments/observations.js';
import type { ResourceRef } from '../store/resources.js';
import { isPayment, type Report } from './report.js';

/** The `tenant` of a command about a Pix that is linked to no charge. */
export const NO_TENANT = 0;

/** What a command reads beyond the rows that it names itself. */
export interface Needs {
  charges: ChargeId[];
  links: string[];
  pix: string[];
}

/** Something that may change a payment or a Pix, and yield events. */
export type Command = {
  tenant: number;
  /** It grows when a plan finds that it lacks something, and the transaction then starts again with all of it locked. */
  needs?: Needs;
  /** The span of a report's commit, which its events keep so that their attempts join the trace. */
  traceparent?: string;
} & (
  | { action: 'report'; report: Report }
  | { action: 'expire'; charge: ResourceRef }
  /** Notes a report that failed its checks in the timeline of its payment. */
  | { action: 'refuse'; payment: ResourceRef; type: string; refusal: ApiError }
  /** All that one callback says of one Pix. */
  | { action: 'observePix'; sender: Sender; observations: ObservationOfPix[] }
  | { action: 'observe'; sender: Sender; observation: InvalidPixObservation | ChargeEndingObservation }
  | { action: 'recheck'; pix: string }
  | { action: 'decide'; pix: string; decision: DeskDecision }
);

export interface PublishedEvent {
  id: string;
  type: string;
  deliveries: number;
}

export interface ReportResult {
  outcome: 'published' | 'duplicate' | 'ignored';
  events: PublishedEvent[];
  reason?: string;
  dropped?: string[];
  warnings?: string[];
}

/** A refusal is a value, so that one bad report does not fail the others in its commit. */
export type CommandResult = ReportResult | ApiError;

export const reportCommand = (report: Report): Command => ({ action: 'report', tenant: report.tenant, report });

/** Commands about a Pix wait in the turn of the tenant that it is expected to belong to. */
export const scopeOf = (charges: ChargeId[], pix: string[] = [], links: string[] = []) => ({
  tenant: charges[0]?.tenant ?? NO_TENANT,
  needs: { charges: charges.map(({ tenant, id }) => ({ tenant, id })), links, pix },
});

export const liveCharge = ({ tenant, id }: ChargeId): ResourceRef => ({ tenant, test: false, kind: 'charge', id });

export function resourceOf(command: Command): ResourceRef | undefined {
  if (command.action === 'expire') return command.charge;
  if (command.action === 'refuse') return command.payment;
  if (command.action !== 'report') return undefined;
  const { tenant, test, content } = command.report;
  return isPayment(content) ? { tenant, test, kind: content.kind, id: content.data.id } : undefined;
}

export const resourceName = ({ tenant, test, kind, id }: ResourceRef): string => `${tenant}:${test}:${kind}:${id}`;

/** The names under which a report's content is remembered. Passed-on data has no state, so its `eventId` is one too. */
export function idempotencyNames({ idempotencyKey, eventId, content }: Report): string[] {
  const names = idempotencyKey === undefined ? [] : [`key:${idempotencyKey}`];
  return eventId === undefined || isPayment(content) ? names : [...names, `event:${eventId}`];
}

export const scopedName = (tenant: number, test: boolean, name: string): string => `${tenant}:${test}:${name}`;
