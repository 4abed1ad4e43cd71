import type { Config } from '../config/config.js';
import { fieldError, invalid, tooDeep } from '../core/errors.js';
import { sha256 } from '../core/ids.js';
import { type JsonObject, nestsDeeperThan, toCanonicalJson } from '../core/json.js';
import type { Keyring } from '../core/keyring.js';
import { sealUrl } from '../core/url-password.js';
import { validator } from '../core/validation.js';
import { OPERATOR_TENANT } from '../core/vocabulary.js';
import type { TenantCache } from '../delivery/tenant-cache.js';
import { hiddenPassword, type TargetGuard } from '../outbound/guard.js';
import { hasHiddenPassword } from '../outbound/target.js';
import { takeExtraFields } from '../payments/extra-fields.js';
import { ACCOUNT_TYPES } from '../payments/facts.js';
import { PAYMENT_KINDS, type Payment, type PaymentContent, RESOURCE_KINDS, summaryOf } from '../payments/kinds.js';
import { ReportBody } from './report-schema.js';

export interface PassedOnContent {
  kind: 'account' | 'custom';
  type: string;
  data: JsonObject;
  extra?: undefined;
}

/** Who changed a payment, if the operator did not report it. */
export type ChangeSource = 'provider' | 'desk' | 'expiry';

/** A report that has passed every check that needs no stored state. */
export interface Report
  extends Pick<ReportBody, 'occurredAt' | 'idempotencyKey' | 'eventId' | 'silent' | 'legacyData'> {
  tenant: number;
  test: boolean;
  content: PaymentContent | PassedOnContent;
  dropped?: string[];
  source?: ChangeSource;
  /** Of the content as it was sent, if that has been changed since. */
  sentHash?: string;
}

export interface ReportParts {
  config: Config;
  guard: TargetGuard;
  keyring: Keyring;
  tenantCache: TenantCache;
}

const MAX_DROPPED_NAMED = 100;
export const readBody = validator(ReportBody);
const PAYMENT_TYPES = new Map(
  RESOURCE_KINDS.flatMap((kind) => {
    const { types, schema } = PAYMENT_KINDS[kind];
    const read = validator(schema, { prefix: 'data' });
    return types.map((type: string) => [type, { kind, read }] as const);
  }),
);

const isAmong = <T extends string>(types: readonly T[], type: string): type is T => types.includes(type as T);

export const isPayment = (content: Report['content']): content is PaymentContent =>
  content.kind !== 'account' && content.kind !== 'custom';

export function readContent(config: Config, { type, data }: ReportBody, dropped: string[]): Report['content'] {
  const payment = PAYMENT_TYPES.get(type);
  if (payment) {
    const { extra, rest } = takeExtraFields(data, config.extraFields[payment.kind] ?? []);
    return { kind: payment.kind, type, data: payment.read(rest, dropped), extra } as PaymentContent;
  }
  if (isAmong(ACCOUNT_TYPES, type)) return { kind: 'account', type, data };
  if (config.customTypes.has(type)) return { kind: 'custom', type, data };
  const known = [...PAYMENT_TYPES.keys(), ...ACCOUNT_TYPES, ...config.customTypes.keys()];
  throw fieldError(400, 'UNKNOWN_EVENT_TYPE', 'type', `must be one of ${known.join(', ')}`);
}

/** Without `occurredAt`, which a sender may stamp anew on each try. */
export const contentHash = ({ content: { type, data, extra }, eventId, legacyData, sentHash }: Report): string =>
  sentHash ?? sha256(toCanonicalJson({ type, data, extra, eventId, legacyData }));

/** Encrypts a password in `webhook_url`. That gives another text each time, so a repeat is known by the hash from before. */
function sealWebhookUrl(keyring: Keyring, report: Report): Report {
  const { content } = report;
  if (!isPayment(content) || !('webhook_url' in content.data) || !content.data.webhook_url?.includes('@'))
    return report;
  if (hasHiddenPassword(new URL(content.data.webhook_url))) return report;
  report.sentHash = contentHash(report);
  content.data.webhook_url = sealUrl(keyring, content.data.webhook_url);
  return report;
}

/** `***`, as listings show a password, stands for the one in the `webhook_url` that the payment has at that origin. */
export function refuseUnknownPassword({ data }: PaymentContent, known: Payment | undefined): void {
  if (!('webhook_url' in data) || !data.webhook_url?.includes('@')) return;
  const sent = new URL(data.webhook_url);
  const stored = known && summaryOf(known).webhookUrl;
  if (hasHiddenPassword(sent) && (!stored || new URL(stored).origin !== sent.origin))
    throw hiddenPassword('data.webhook_url');
}

/** Checks a report as it was sent, and keeps the fields on the allowlist. */
export async function readReport(context: ReportParts, sent: unknown): Promise<Report> {
  const { reportDepth } = context.config.limits;
  if (nestsDeeperThan(sent, reportDepth)) throw tooDeep('data', reportDepth);
  const body = readBody(sent);
  const { test = false, occurredAt, idempotencyKey, eventId, silent, legacyData } = body;
  const dropped: string[] = [];
  const content = readContent(context.config, body, dropped);
  if (isPayment(content) && 'webhook_url' in content.data && content.data.webhook_url) {
    if (test)
      throw invalid('data.webhook_url', 'is refused for a test resource, which must not be signed with a live secret');
    content.data.webhook_url = context.guard.checkUrl(content.data.webhook_url, 'data.webhook_url', {
      mayHidePassword: true,
    });
  }
  if (body.tenant === OPERATOR_TENANT) throw invalid('tenant', 'is reserved for alerts');
  const tenant = await context.tenantCache.keyOf(body.tenant);
  if (tenant === undefined) throw fieldError(404, 'TENANT_NOT_FOUND', 'tenant', `"${body.tenant}" does not exist`);
  dropped.length = Math.min(dropped.length, MAX_DROPPED_NAMED);
  const report = { tenant, test, content, occurredAt, idempotencyKey, eventId, silent, legacyData, dropped };
  return sealWebhookUrl(context.keyring, report);
}
