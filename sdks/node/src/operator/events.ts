import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

interface DataByFamily {
  charge: api.ChargeData;
  payout: api.PayoutData;
  med_case: api.MedCaseData;
}

/** A report whose `data` has the fields that its type keeps. */
export type TypedReport<Type extends string> = Omit<api.Report, 'type' | 'data'> & {
  type: Type;
  data: Type extends `${infer Family extends keyof DataByFamily}.${string}` ? DataByFamily[Family] : api.Report['data'];
};

const PAYMENT_TYPE =
  /^(charge\.(created|updated|paid|failed|cancelled|expired|refunded)|payout\.(created|approved|paid|failed|cancelled|returned|partially_completed)|med_case\.(created|updated))$/i;

/** The server knows a payment report when it sees it again, and any other by its key. */
const isRepeatable = ({ type, idempotencyKey }: api.Report): boolean =>
  Boolean(idempotencyKey) || PAYMENT_TYPE.test(type);

export class Events extends Resource {
  /** Resolves once the report is on disk. A payment report, or one with `idempotencyKey`, is retried like a read. */
  publish<Type extends string>(report: TypedReport<Type>): Promise<api.ReportResult> {
    return this.transport.call('publishReport', { body: report }, { repeatable: isRepeatable(report) });
  }

  /** The results are in order. A bad report does not throw: its result is `rejected`, and the rest go through. */
  publishBatch(events: readonly api.Report[]): Promise<api.BatchResult> {
    return this.transport.call('publishBatch', { body: { events } }, { repeatable: events.every(isRepeatable) });
  }
}
