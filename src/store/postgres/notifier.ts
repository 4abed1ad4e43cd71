import pg from 'pg';
import type { News } from '../driver.js';

const CHANNEL = 'arauto';
const COALESCE_MS = 10;
const HEARTBEAT_MS = 5000;
/** Keeps a payload under NOTIFY's 8,000 bytes. */
const ITEMS_PER_NOTICE = 120;

/**
 * Passes hints between servers. NOTIFY takes a global lock at commit, so it is coalesced and sent outside the
 * transaction that it tells of. Failures are ignored: polling finds the same work a moment later.
 */
export class Notifier {
  private readonly self = crypto.randomUUID();
  private readonly lanes = new Map<string, News['lanes'][number]>();
  private readonly feeds = new Set<number>();
  private sending: NodeJS.Timeout | undefined;
  private heartbeat: NodeJS.Timeout | undefined;
  private client: pg.Client | undefined;

  constructor(
    private readonly settings: pg.ClientConfig,
    private readonly pool: pg.Pool,
  ) {}

  broadcast({ lanes, feeds }: News): void {
    for (const hint of lanes) {
      const name = `${hint[0]}:${hint[1]}`;
      if (hint[2] < (this.lanes.get(name)?.[2] ?? Infinity)) this.lanes.set(name, hint);
    }
    for (const tenant of feeds) this.feeds.add(tenant);
    this.sending ??= setTimeout(() => this.send(), COALESCE_MS);
  }

  listen(listener: (news: News) => void): void {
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

  private newClient(listener: (news: News) => void): pg.Client {
    const client = new pg.Client({ ...this.settings, query_timeout: HEARTBEAT_MS });
    client.on('error', () => {});
    client.on('notification', ({ payload }) => {
      if (payload?.startsWith('arauto ') && !payload.includes(this.self))
        listener(JSON.parse(payload.slice(payload.indexOf('{'))));
    });
    return client;
  }

  private hangUp(): void {
    this.client?.end().catch(() => {});
    this.client?.connection.stream.destroy();
    this.client = undefined;
  }

  private async send(): Promise<void> {
    const [lanes, feeds] = [[...this.lanes.values()], [...this.feeds]];
    this.lanes.clear();
    this.feeds.clear();
    const notices: string[] = [];
    while (lanes.length + feeds.length > 0) {
      const news: News = { lanes: lanes.splice(0, ITEMS_PER_NOTICE), feeds: feeds.splice(0, ITEMS_PER_NOTICE) };
      notices.push(`arauto ${this.self} ${JSON.stringify(news)}`);
    }
    await this.pool
      .query(`SELECT pg_notify('${CHANNEL}', notice) FROM unnest($1::text[]) notice`, [notices])
      .catch(() => {});
    this.sending = undefined;
    if (this.lanes.size + this.feeds.size > 0 && !this.pool.ending) this.broadcast({ lanes: [], feeds: [] });
  }
}
