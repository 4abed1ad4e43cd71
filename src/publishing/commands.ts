import type { ApiError } from '../core/errors.js';
import type { ResourceRef } from '../store/resources.js';
import { isPayment, type Report } from './report.js';

/** Something that may change a payment and yield events. */
export type Command =
  | { action: 'report'; tenant: number; report: Report }
  | { action: 'expire' | 'applyPix'; tenant: number; charge: ResourceRef };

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
}

/** A refusal is a value, so that one bad report does not fail the others in its commit. */
export type CommandResult = ReportResult | ApiError;

export const reportCommand = (report: Report): Command => ({ action: 'report', tenant: report.tenant, report });

export function resourceOf(command: Command): ResourceRef | undefined {
  if (command.action !== 'report') return command.charge;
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
