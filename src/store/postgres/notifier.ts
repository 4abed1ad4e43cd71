import { sql } from 'kysely';
import type pg from 'pg';
import type { Reader } from '../driver.js';
import type { CommitHint } from '../hints.js';
import { hangUp, type Primary } from './primary.js';

const CHANNEL = 'arauto';
const PREFIX = 'hints ';
const COALESCE_MS = 10;
const HEARTBEAT_MS = 5000;
/** Keeps a payload under NOTIFY's 8,000 bytes. */
const HINTS_PER_NOTICE = 60;

/**
 * Passes hints between servers. NOTIFY takes a global lock at commit, so it is coalesced and sent outside the
 * transaction that it tells of. Failures are ignored: polling finds the same work a moment later.
 */
export class Notifier {
  private readonly self = crypto.randomUUID();
  private readonly waiting = new Map<string, CommitHint>();
  private sending: NodeJS.Timeout | undefined;
  private heartbeat: NodeJS.Timeout | undefined;
  private listening: { client: pg.Client; epoch: number } | undefined;
  private closed = false;

  constructor(
    private readonly primary: Primary,
    private readonly reader: Reader,
  ) {}

  broadcast(hints: CommitHint[]): void {
    for (const hint of hints) {
      // Of a lane's due times, only the earliest is sent.
      const name = hint.kind === 'due' ? `${hint.tenant}:${hint.lane}` : JSON.stringify(hint);
      const known = this.waiting.get(name);
      if (known?.kind !== 'due' || (hint.kind === 'due' && hint.dueAt < known.dueAt)) this.waiting.set(name, hint);
    }
    this.sending ??= setTimeout(() => this.send(), COALESCE_MS);
  }

  listen(listener: (hints: CommitHint[]) => void): void {
    let busy = false;
    const beat = async () => {
      if (busy) return;
      busy = true;
      await this.keepListening(listener).catch(() => this.stopListening());
      busy = false;
    };
    this.heartbeat = setInterval(beat, HEARTBEAT_MS);
    void beat();
  }

  close(): void {
    this.closed = true;
    clearInterval(this.heartbeat);
    clearTimeout(this.sending);
    this.stopListening();
  }

  private async keepListening(listener: (hints: CommitHint[]) => void): Promise<void> {
    if (this.listening?.epoch !== this.primary.epoch) this.stopListening();
    if (!this.listening) {
      const { client, isDirect } = await this.primary.connect({ query_timeout: HEARTBEAT_MS });
      // A pooler passes no notification on, and logs a warning for each. Servers then rely on their polling.
      if (!isDirect) clearInterval(this.heartbeat);
      if (!isDirect || this.closed) return hangUp(client);
      client.on('notification', ({ payload }) => {
        if (payload?.startsWith(PREFIX) && !payload.includes(this.self))
          listener(JSON.parse(payload.slice(payload.indexOf('['))));
      });
      this.listening = { client, epoch: this.primary.epoch };
    }
    // A connection can die without a word, and only a query finds that out.
    await this.listening.client.query(`LISTEN ${CHANNEL}`);
  }

  private stopListening(): void {
    if (this.listening) hangUp(this.listening.client);
    this.listening = undefined;
  }

  private async send(): Promise<void> {
    const hints = [...this.waiting.values()];
    this.waiting.clear();
    const notices: string[] = [];
    while (hints.length > 0) notices.push(`${PREFIX}${this.self} ${JSON.stringify(hints.splice(0, HINTS_PER_NOTICE))}`);
    await this.reader
      .all(sql`SELECT pg_notify(${CHANNEL}, notice) FROM unnest(${notices}::text[]) notice`)
      .catch(() => {});
    this.sending = undefined;
    if (this.waiting.size > 0 && !this.closed) this.broadcast([]);
  }
}
