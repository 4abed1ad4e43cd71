import { LRUCache } from 'lru-cache';
import type { Clock } from '../core/clock.js';
import { isObject, type JsonObject } from '../core/json.js';
import { HOUR_MS } from '../core/time.js';
import type { Answer, Post } from './exchange.js';
import { SendFailure } from './failures.js';
import { type OAuth2Settings, parseTarget, type Target } from './target.js';

interface Token {
  value: string;
  /** On the monotonic clock. */
  expiresAt: number;
}

export type PostForToken = (post: Post) => Promise<Answer>;

const MAX_TOKEN_BYTES = 16 * 1024 * 1024;
/** A request may join a fetch just before its own deadline, and must still end within its delivery's lease. */
export const MAX_FETCH_MS = 10_000;
/** For a token that comes without `expires_in`. A 401 ends it sooner. */
const DEFAULT_LIFE_MS = HOUR_MS;
/** A token is renewed a little early, so that it does not expire on its way. */
const MAX_EARLY_MS = 30_000;
/** The codes of RFC 6749. Nothing else of the server's answer is shown, because it could repeat the secret. */
const ERROR_CODE = /^(invalid_(request|client|grant|scope)|unauthorized_client|unsupported_grant_type|access_denied)$/;
/** Sending the credentials in another way would not mend these. */
const NOT_ABOUT_CREDENTIALS: unknown[] = ['invalid_scope', 'unsupported_grant_type'];

/** RFC 6749 (7.1) forbids using a token of an unknown type. Some servers name no type, and Apigee writes `BearerToken`. */
const isBearer = (type: unknown): boolean => !type || (typeof type === 'string' && /^bearer(token)?$/i.test(type));

function fieldsOf({ body }: Answer): JsonObject {
  try {
    const fields: unknown = JSON.parse(body ?? '');
    return isObject(fields) ? fields : {};
  } catch {
    return {};
  }
}

function explain(answer: Answer, host: string): SendFailure {
  const { statusCode, failure } = answer;
  const { error, token_type: type } = fieldsOf(answer);
  const intro = `No OAuth2 token came from ${host}.`;
  if (failure?.code === 'SENDER_FAULT' || failure?.code === 'TARGET_NOT_ALLOWED')
    return new SendFailure(failure.code, `${intro} ${failure.message}`);
  const because = (reason: string) => new SendFailure('OAUTH2_FAILURE', `${intro} ${reason}`);
  if (!failure && !isBearer(type)) return because('Its token_type is not Bearer, the only one that can be sent.');
  if (!failure) return because('Its answer has no usable access_token. Check the tokenUrl.');
  if (failure.code !== 'HTTP_STATUS' && failure.code !== 'RATE_LIMITED') return because(failure.message);
  const code = typeof error === 'string' && ERROR_CODE.test(error) ? ` (${error})` : '';
  const isDown = Number(statusCode) >= 429;
  const advice = isDown ? 'Check that it is working.' : 'Check the tokenUrl, clientId, clientSecret and scope.';
  return because(`The token server answered ${statusCode}${code}. ${advice}`);
}

/** Access tokens by the client credentials grant. All requests of one endpoint share a token, and its fetching. */
export class AccessTokens {
  private readonly fetching = new Map<string, Promise<Token>>();
  private readonly tokens = new LRUCache<string, Token>({
    maxSize: MAX_TOKEN_BYTES,
    sizeCalculation: ({ value }, scope) => value.length + scope.length,
  });

  constructor(
    private readonly clock: Clock,
    private readonly post: PostForToken,
  ) {}

  /** Gives a token other than `refused`, or throws a SendFailure. */
  async get(target: Target, settings: OAuth2Settings, timeoutMs: number, refused?: string): Promise<string> {
    const { scope } = target;
    const known = this.tokens.get(scope);
    if (known && known.value !== refused && known.expiresAt > this.clock.monotonic()) return known.value;
    this.tokens.delete(scope);
    const fetching =
      this.fetching.get(scope) ?? this.fetch(target, settings, timeoutMs).finally(() => this.fetching.delete(scope));
    this.fetching.set(scope, fetching);
    return (await fetching).value;
  }

  private async fetch({ tls, scope }: Target, settings: OAuth2Settings, timeoutMs: number): Promise<Token> {
    const startedAt = this.clock.monotonic();
    const deadline = startedAt + Math.min(timeoutMs, MAX_FETCH_MS);
    const server = { ...parseTarget(settings.tokenUrl), tls, scope };
    let answer = await this.ask(server, settings, deadline);
    // The endpoint's private authority may vouch for the receiver only, and a public one for the token server.
    if (tls?.ca && (answer.failure?.code === 'TLS_UNTRUSTED' || answer.failure?.code === 'TLS_INCOMPLETE_CHAIN'))
      answer = await this.ask({ ...server, tls: { ...tls, ca: undefined }, scope: `${scope}+` }, settings, deadline);
    const { access_token: value, token_type: type, expires_in: seconds } = fieldsOf(answer);
    if (answer.failure || !isBearer(type) || typeof value !== 'string' || !/^[ -~]+$/.test(value))
      throw explain(answer, server.host);
    const lifeMs = Number(seconds ?? Number.NaN) >= 0 ? Number(seconds) * 1000 : DEFAULT_LIFE_MS;
    const token = { value, expiresAt: startedAt + lifeMs - Math.min(MAX_EARLY_MS, lifeMs / 10) };
    this.tokens.set(scope, token);
    return token;
  }

  /** RFC 6749 has every server take the credentials as Basic authentication, but some take them only in the form. */
  private async ask(target: Target, settings: OAuth2Settings, deadline: number): Promise<Answer> {
    const { clientId, clientSecret, scope } = settings;
    const post = (headers: Record<string, string>, fields: Record<string, string>) =>
      this.post({
        target,
        headers: {
          'Content-Type': 'application/x-www-form-urlencoded',
          Accept: 'application/json',
          'User-Agent': 'OAuth2-Client/1.0',
          ...headers,
        },
        body: String(new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }), ...fields })),
        timeoutMs: Math.ceil(deadline - this.clock.monotonic()),
      });
    const basic = btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`);
    const answer = await post({ Authorization: `Basic ${basic}` }, {});
    if (answer.statusCode !== 400 && answer.statusCode !== 401) return answer;
    if (NOT_ABOUT_CREDENTIALS.includes(fieldsOf(answer).error)) return answer;
    return post({}, { client_id: clientId, client_secret: clientSecret });
  }
}
