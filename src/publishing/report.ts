import type { Config } from '../config/config.js';
import { fieldError, invalid, tooDeep } from '../core/errors.js';
import { type JsonObject, nestsDeeperThan } from '../core/json.js';
import { validator } from '../core/validation.js';
import { OPERATOR_TENANT } from '../core/vocabulary.js';
import type { TenantCache } from '../delivery/tenant-cache.js';
import type { TargetGuard } from '../outbound/guard.js';
import {
  ACCOUNT_TYPES,
  CHARGE_TYPES,
  type ChargeType,
  MED_CASE_TYPES,
  type MedCaseType,
  PAYOUT_TYPES,
  type PayoutType,
} from '../payments/facts.js';
import { ChargeData, MedCaseData, PayoutData } from '../payments/schemas.js';
import { ReportBody } from './report-schema.js';

export type PaymentContent =
  | { kind: 'charge'; type: ChargeType; data: ChargeData }
  | { kind: 'payout'; type: PayoutType; data: PayoutData }
  | { kind: 'med_case'; type: MedCaseType; data: MedCaseData };

export interface PassedOnContent {
  kind: 'account' | 'custom';
  type: string;
  data: JsonObject;
}

/** A report that has passed every check that needs no stored state. */
export interface Report
  extends Pick<ReportBody, 'occurredAt' | 'idempotencyKey' | 'eventId' | 'silent' | 'legacyData'> {
  tenant: number;
  test: boolean;
  content: PaymentContent | PassedOnContent;
  dropped?: string[];
}

export interface ReportParts {
  config: Config;
  guard: TargetGuard;
  tenantCache: TenantCache;
}

const MAX_DROPPED_NAMED = 100;
const readBody = validator(ReportBody);
const readCharge = validator(ChargeData, { prefix: 'data' });
const readPayout = validator(PayoutData, { prefix: 'data' });
const readMedCase = validator(MedCaseData, { prefix: 'data' });

const isAmong = <T extends string>(types: readonly T[], type: string): type is T => types.includes(type as T);

export const isPayment = (content: Report['content']): content is PaymentContent =>
  content.kind !== 'account' && content.kind !== 'custom';

function readContent({ config }: ReportParts, { type, data }: ReportBody, dropped: string[]): Report['content'] {
  if (isAmong(CHARGE_TYPES, type)) return { kind: 'charge', type, data: readCharge(data, dropped) };
  if (isAmong(PAYOUT_TYPES, type)) return { kind: 'payout', type, data: readPayout(data, dropped) };
  if (isAmong(MED_CASE_TYPES, type)) return { kind: 'med_case', type, data: readMedCase(data, dropped) };
  if (isAmong(ACCOUNT_TYPES, type)) return { kind: 'account', type, data };
  if (config.customTypes.has(type)) return { kind: 'custom', type, data };
  const known = [...CHARGE_TYPES, ...PAYOUT_TYPES, ...MED_CASE_TYPES, ...ACCOUNT_TYPES, ...config.customTypes.keys()];
  throw fieldError(400, 'UNKNOWN_EVENT_TYPE', 'type', `must be one of ${known.join(', ')}`);
}

/** Checks a report as it was sent, and keeps the fields on the allowlist. */
export async function readReport(context: ReportParts, sent: unknown): Promise<Report> {
  const { reportDepth } = context.config.limits;
  if (nestsDeeperThan(sent, reportDepth)) throw tooDeep('data', reportDepth);
  const body = readBody(sent);
  const { test = false, occurredAt, idempotencyKey, eventId, silent, legacyData } = body;
  const dropped: string[] = [];
  const content = readContent(context, body, dropped);
  if ((content.kind === 'charge' || content.kind === 'payout') && content.data.webhook_url) {
    if (test)
      throw invalid('data.webhook_url', 'is refused for a test resource, which must not be signed with a live secret');
    content.data.webhook_url = context.guard.checkUrl(content.data.webhook_url, 'data.webhook_url');
  }
  if (body.tenant === OPERATOR_TENANT) throw invalid('tenant', 'is reserved for alerts');
  const tenant = await context.tenantCache.keyOf(body.tenant);
  if (tenant === undefined) throw fieldError(404, 'TENANT_NOT_FOUND', 'tenant', `"${body.tenant}" does not exist`);
  dropped.length = Math.min(dropped.length, MAX_DROPPED_NAMED);
  return { tenant, test, content, occurredAt, idempotencyKey, eventId, silent, legacyData, dropped };
}
