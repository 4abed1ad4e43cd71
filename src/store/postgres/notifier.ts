import pg from 'pg';
import type { CommitHint } from '../hints.js';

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
  private client: pg.Client | undefined;

  constructor(
    private readonly settings: pg.ClientConfig,
    private readonly pool: pg.Pool,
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
    // A connection can die without a word, and only a query finds that out.
    const keepListening = async () => {
      const client = this.client ?? this.newClient(listener);
      try {
        if (client !== this.client) {
          this.client = client;
          await client.connect();
        }
        await client.query(`LISTEN ${CHANNEL}`);
      } catch {
        if (this.client === client) this.hangUp();
      }
    };
    this.heartbeat = setInterval(keepListening, HEARTBEAT_MS);
    void keepListening();
  }

  close(): void {
    clearInterval(this.heartbeat);
    clearTimeout(this.sending);
    this.hangUp();
  }

  private newClient(listener: (hints: CommitHint[]) => void): pg.Client {
    const client = new pg.Client({ ...this.settings, query_timeout: HEARTBEAT_MS });
    client.on('error', () => {});
    client.on('notification', ({ payload }) => {
      if (payload?.startsWith(PREFIX) && !payload.includes(this.self))
        listener(JSON.parse(payload.slice(payload.indexOf('['))));
    });
    return client;
  }

  private hangUp(): void {
    this.client?.end().catch(() => {});
    this.client?.connection.stream.destroy();
    this.client = undefined;
  }

  private async send(): Promise<void> {
    const hints = [...this.waiting.values()];
    this.waiting.clear();
    const notices: string[] = [];
    while (hints.length > 0) notices.push(`${PREFIX}${this.self} ${JSON.stringify(hints.splice(0, HINTS_PER_NOTICE))}`);
    await this.pool
      .query(`SELECT pg_notify('${CHANNEL}', notice) FROM unnest($1::text[]) notice`, [notices])
      .catch(() => {});
    this.sending = undefined;
    if (this.waiting.size > 0 && !this.pool.ending) this.broadcast([]);
  }
}
