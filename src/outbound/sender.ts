import { Connector, type ConnectorOptions } from './connector.js';
import { type Answer, Exchange, type ExchangeParts, type Post } from './exchange.js';
import { explainFailure, ownFault } from './failures.js';
import { AccessTokens } from './oauth2.js';
import { ConnectionPool } from './pool.js';
import { HIDDEN } from './target.js';

export type { Answer, Post };

export interface SenderOptions extends ConnectorOptions {
  responseBodyBytes: number;
  /** Idle connections are closed while more than this many are open in all. */
  maxSockets?: number;
}

const DEFAULT_MAX_SOCKETS = 512;
const MAX_TOKEN_ANSWER_BYTES = 64 * 1024;
/** A shorter value would be found by chance in any text. */
const MIN_HIDDEN_LENGTH = 6;

/** A receiver's error page or redirect may repeat the credentials that it was sent, and answers are stored and shown. */
function withoutSecrets(answer: Answer, headerValues: string[]): Answer {
  const secrets = headerValues
    .flatMap((value) => [value, value.replace(/^\w+ +/, '')])
    .filter((secret) => secret.length >= MIN_HIDDEN_LENGTH)
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1).replaceAll('/', '\\/')]);
  const hide = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, HIDDEN), text);
  if (answer.failure?.code === 'REDIRECT') answer.failure.message = hide(answer.failure.message);
  return { ...answer, body: answer.body && hide(answer.body) };
}

/** Makes POSTs, and turns whatever happens into an Answer. It never throws. */
export class Sender {
  private readonly parts: ExchangeParts;
  private readonly tokens: AccessTokens;

  constructor(private readonly options: SenderOptions) {
    const { clock, maxSockets = DEFAULT_MAX_SOCKETS } = options;
    const pool = new ConnectionPool(clock, maxSockets);
    this.parts = { clock, connector: new Connector(options), pool, running: new Set() };
    this.tokens = new AccessTokens(clock, (post) => this.exchange(post, MAX_TOKEN_ANSWER_BYTES));
  }

  send(post: Post): Promise<Answer> {
    const { authorization, headers, oauth2 } = post.target;
    if (authorization || headers || oauth2) return this.sendWithCredentials(post);
    return this.exchange(post, this.options.responseBodyBytes);
  }

  async close(): Promise<void> {
    for (const exchange of this.parts.running) exchange.cutShort(ownFault('it is stopping'));
    this.parts.pool.discardIdle();
  }

  private exchange(post: Post, maxBodyBytes: number): Promise<Answer> {
    return new Promise((resolve) => new Exchange(this.parts, post, maxBodyBytes, resolve).start());
  }

  /** The timeout covers all the requests that it takes, so that an attempt ends within its lease. */
  private async sendWithCredentials(post: Post): Promise<Answer> {
    const { clock, responseBodyBytes } = this.options;
    const { target } = post;
    const startedAt = clock.monotonic();
    const elapsedMs = () => Math.round(clock.monotonic() - startedAt);
    const sendWith = async (authorization: string | undefined, spentMs: number) => {
      const secret = { ...target.headers, ...(authorization && { Authorization: authorization }) };
      const request = { ...post, headers: { ...post.headers, ...secret }, timeoutMs: post.timeoutMs - spentMs };
      const answer = await this.exchange(request, responseBodyBytes);
      return withoutSecrets({ ...answer, durationMs: spentMs + answer.durationMs }, Object.values(secret));
    };
    if (!target.oauth2) return sendWith(target.authorization, 0);
    try {
      const token = await this.tokens.get(target, target.oauth2, post.timeoutMs);
      const answer = await sendWith(`Bearer ${token}`, elapsedMs());
      if (answer.statusCode !== 401) return answer;
      const renewed = await this.tokens.get(target, target.oauth2, post.timeoutMs - elapsedMs(), token);
      return await sendWith(`Bearer ${renewed}`, elapsedMs());
    } catch (error) {
      return { statusCode: null, failure: explainFailure(error), body: null, durationMs: elapsedMs() };
    }
  }
}
