import { Bag } from '../core/bag.js';
import { Connector, type ConnectorOptions } from './connector.js';
import { type Answer, Exchange, type ExchangeParts, type Post } from './exchange.js';
import { explainFailure, ownFault, SendFailure } from './failures.js';
import { AccessTokens } from './oauth2.js';
import { ConnectionPool } from './pool.js';
import { withoutRepeats } from './target.js';

export type { Answer, Post };

export interface SenderOptions extends ConnectorOptions {
  responseBodyBytes: number;
  /** How many idle connections are kept. */
  maxIdle?: number;
}

export const DEFAULT_MAX_IDLE = 512;
const MAX_TOKEN_ANSWER_BYTES = 64 * 1024;

/** A receiver's error page or redirect may repeat its credentials, and answers are stored and shown. */
export function withoutSecrets(answer: Answer, secrets: string[]): Answer {
  if (answer.failure?.code === 'REDIRECT') answer.failure.message = withoutRepeats(answer.failure.message, secrets);
  return answer.body ? { ...answer, body: withoutRepeats(answer.body, secrets) } : answer;
}

/** A header's value, that without its scheme, and the password of Basic authentication, which frameworks decode. */
export function secretsInHeader(value: string): string[] {
  const token = value.replace(/^\w+ +/, '');
  if (!/^basic /i.test(value)) return [value, token];
  const [user = '', ...password] = Buffer.from(token, 'base64').toString().split(':');
  return [value, token, password.join(':') || user];
}

/** Makes POSTs, and turns whatever happens into an Answer. It never throws. */
export class Sender {
  private readonly parts: ExchangeParts;
  private readonly tokens: AccessTokens;

  constructor(private readonly options: SenderOptions) {
    const { clock, maxIdle = DEFAULT_MAX_IDLE } = options;
    const pool = new ConnectionPool(clock, maxIdle);
    this.parts = { clock, connector: new Connector(options), pool, running: new Bag() };
    this.tokens = new AccessTokens(clock, (post) => this.exchange(post, MAX_TOKEN_ANSWER_BYTES));
  }

  send(post: Post): Promise<Answer> {
    const { authorization, headers, oauth2 } = post.target;
    if (authorization || headers || oauth2) return this.sendWithCredentials(post);
    return this.exchange(post, this.options.responseBodyBytes);
  }

  async close(): Promise<void> {
    for (const exchange of this.parts.running.list()) exchange.cutShort(ownFault('it is stopping'));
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
    let refused: Answer | undefined;
    const leftMs = (spentMs: number) => post.timeoutMs - spentMs + (refused?.waitedMs ?? 0);
    const sendWith = async (authorization: string | undefined, spentMs: number) => {
      const secret = { ...target.headers, ...(authorization && { Authorization: authorization }) };
      const request = { ...post, headers: { ...post.headers, ...secret }, timeoutMs: leftMs(spentMs) };
      const answer = await this.exchange(request, responseBodyBytes);
      return withoutSecrets(
        { ...answer, durationMs: spentMs + answer.durationMs },
        Object.values(secret).flatMap(secretsInHeader),
      );
    };
    if (!target.oauth2) return sendWith(target.authorization, 0);
    try {
      const token = await this.tokens.get(target, target.oauth2, post.timeoutMs);
      const answer = await sendWith(`Bearer ${token}`, elapsedMs());
      if (answer.statusCode !== 401) return answer;
      refused = answer;
      const renewed = await this.tokens.get(target, target.oauth2, leftMs(elapsedMs()), token);
      return await sendWith(`Bearer ${renewed}`, elapsedMs());
    } catch (error) {
      const { code, message } = explainFailure(error);
      const failure = new SendFailure(
        code,
        `${refused ? 'The receiver answered 401.' : 'Nothing was sent.'} ${message}`,
      );
      return { statusCode: null, body: null, ...refused, failure, durationMs: elapsedMs() };
    }
  }
}
