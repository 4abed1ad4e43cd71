import { messageOf, SetupError } from '../../core/errors.js';
import { isObject, parseJson, toJson } from '../../core/json.js';
import { callServer } from '../api.js';
import { printable } from '../terminal.js';
import { MAX_ROW_BYTES, type OutboxRow, type Settlement } from './outbox.js';

interface Refusal {
  statusCode: number;
  code: string;
  message: string;
}

/** Shorter than the time that PostgreSQL gives a relay to end its turn. */
const TIMEOUT_MS = 15_000;

const isFinal = ({ statusCode }: Refusal): boolean => statusCode < 500 && statusCode !== 429 && statusCode !== 408;

/** Arauto cannot serve this report's tenant for now, but can serve others. */
const isTenantsOwn = ({ statusCode, code }: Refusal): boolean => statusCode === 500 || code === 'BRAND_UNKNOWN';

/** Adds what makes a second sending harmless, and the time of the row, which may have waited long. */
function reportOf({ report, idempotencyKey, createdAt }: OutboxRow): string {
  if (report === null) throw new Error(`it is larger than ${MAX_ROW_BYTES} bytes`);
  const fields = parseJson(report);
  if (!isObject(fields)) throw new Error('it is not a JSON object');
  fields.idempotencyKey ??= `outbox:${idempotencyKey}`;
  fields.occurredAt ??= createdAt;
  return toJson(fields);
}

/** Sends outbox rows to Arauto as batches of reports. */
export class Reporter {
  constructor(
    readonly url: string,
    readonly key: string,
  ) {}

  /** Throws unless the server is Arauto, and lets the key report. */
  async checkAccess(): Promise<void> {
    await this.post([]);
  }

  async send(rows: OutboxRow[]): Promise<Settlement> {
    const settlement: Settlement = { acknowledged: [], refused: [], postponed: [] };
    const refuse = (id: string, error: string) => settlement.refused.push({ id, error: printable(error) });
    const reports = new Map<string, string>();
    for (const row of rows) {
      try {
        reports.set(row.id, reportOf(row));
      } catch (error) {
        refuse(row.id, `INVALID_JSON: The report cannot be read: ${messageOf(error)}`);
      }
    }
    const refusals = reports.size > 0 ? await this.post([...reports.values()]) : [];
    for (const [at, id] of [...reports.keys()].entries()) {
      const refusal = refusals[at];
      if (!refusal) settlement.acknowledged.push(id);
      else if (isFinal(refusal)) refuse(id, `${refusal.code}: ${refusal.message}`);
      else if (isTenantsOwn(refusal)) settlement.postponed.push(id);
    }
    // Without this, a server that stores nothing would be asked again at full speed, and in silence.
    const [first] = refusals;
    if (first && Object.values(settlement).flat().length === 0) throw new Error(first.message);
    return settlement;
  }

  /** Gives each report's refusal, or null if it was acknowledged. */
  private async post(reports: string[]): Promise<(Refusal | null)[]> {
    const body = `{"events":[${reports.join(',')}]}`;
    const { status, answer } = await callServer(this, '/admin/v1/events/batch', body, AbortSignal.timeout(TIMEOUT_MS));
    if (status === 202 && Array.isArray(answer?.results) && answer.results.length === reports.length)
      return answer.results.map(({ error }: { error?: Refusal }) => error ?? null);
    const refusal = answer?.requestId ? (answer as unknown as Refusal) : undefined;
    if (refusal && (status === 401 || status === 403))
      throw new SetupError(`${this.url} refused ARAUTO_ADMIN_KEY, which must be a publisher key: ${refusal.message}`);
    if (refusal && status === 404)
      throw new SetupError(`${this.url} takes no reports. Check --url: with --admin-port, it must name that port.`);
    // A batch of which nothing was stored is refused whole.
    if (refusal?.code === 'BRAND_UNKNOWN') return reports.map(() => refusal);
    // A proxy in front of Arauto may have a lower limit on size than Arauto's own.
    if (status !== 413 && !(refusal && status === 400))
      throw new Error(`${this.url} answered ${status}: ${refusal?.message ?? "that is not an answer of Arauto's API"}`);
    if (reports.length <= 1)
      return [refusal ?? { statusCode: status, code: 'PAYLOAD_TOO_LARGE', message: 'A proxy refused its size' }];
    // The batch is too large, or one report spoils it. Halving finds out which.
    const half = Math.ceil(reports.length / 2);
    return [...(await this.post(reports.slice(0, half))), ...(await this.post(reports.slice(half)))];
  }
}
