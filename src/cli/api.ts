import type { Option } from 'commander';
import { codeOf, messageOf, SetupError } from '../core/errors.js';
import { isObject, type JsonObject, parseJson } from '../core/json.js';
import type { Policy } from '../dialects/dialect.js';
import { baseUrl, DEFAULT_HOST, DEFAULT_PORT, setting } from './options.js';

export interface ApiFlags {
  url: string;
  apiKey?: string;
  json?: boolean;
}

export interface Account {
  name: string;
  brand: Policy & { id: string; dialect: string };
  mode: 'live' | 'test';
}

export interface FeedEvent {
  id: string;
  type: string;
  test: boolean;
  payload: string;
}

interface FeedPage {
  data: FeedEvent[];
  nextCursor: string;
}

/** Longer than the longest wait that the feed is asked for. */
const TIMEOUT_MS = 40_000;
const PAGE_SIZE = '100';

export const urlOption = (): Option =>
  setting('--base-url, --url <url>', 'the Arauto server')
    .default(`http://${DEFAULT_HOST}:${DEFAULT_PORT}`)
    .argParser(baseUrl);
export const apiKeyOption = (): Option => setting('--key, --api-key <key>', 'your API key');

/** A call that failed. It has no status if no answer came. */
export class CallFailure extends SetupError {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }

  get mayPass(): boolean {
    return this.status === undefined || this.status === 429 || this.status >= 500;
  }
}

export function objectIn(text: string): JsonObject | undefined {
  try {
    const value = parseJson(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A GET, or a POST if there is a JSON body. If no answer comes, its error names the cause. */
export async function callServer(
  { url, key }: { url: string; key: string },
  path: string,
  body: string | undefined,
  signal: AbortSignal,
): Promise<{ status: number; answer: JsonObject | undefined }> {
  try {
    const response = await fetch(url + path, {
      ...(body && { method: 'POST', body }),
      headers: { Authorization: `Bearer ${key}`, ...(body && { 'Content-Type': 'application/json' }) },
      redirect: 'manual',
      signal,
    });
    return { status: response.status, answer: objectIn(await response.text()) };
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    throw new Error(`Cannot reach ${url} (${codeOf(cause) || messageOf(cause)})`);
  }
}

/** The merchant's API, as far as the commands use it. Numbers in its answers keep their digits. */
export class Api {
  readonly url: string;
  readonly key: string;

  constructor(
    { url, apiKey = '' }: ApiFlags,
    private readonly stopped: AbortSignal = new AbortController().signal,
  ) {
    this.url = url;
    this.key = apiKey.trim().replace(/^bearer\s+/i, '');
    if (!/^[ -~]+$/.test(this.key))
      throw new SetupError('Pass your test key (ak_test_…) as --api-key, or set ARAUTO_API_KEY.');
  }

  async account(): Promise<Account> {
    const account = await this.call<{ name: string; brand: Account['brand']; access: Pick<Account, 'mode'> }>(
      '/v1/account',
    );
    if (!account.brand) throw this.notArauto(200);
    return { name: account.name, brand: account.brand, mode: account.access.mode };
  }

  /** Without a cursor, it starts at the oldest event. */
  feed(after: string | undefined, waitSeconds = 0): Promise<FeedPage> {
    const query = new URLSearchParams({
      ...(after && { after }),
      limit: PAGE_SIZE,
      wait: String(waitSeconds),
      payload: 'text',
    });
    return this.call(`/v1/webhooks/feed?${query}`);
  }

  /** A GET, or a POST if there is a body. */
  async call<Answer>(path: string, body?: object): Promise<Answer> {
    const signal = AbortSignal.any([this.stopped, AbortSignal.timeout(TIMEOUT_MS)]);
    const { status, answer } = await callServer(this, path, body && JSON.stringify(body), signal).catch((error) => {
      throw new CallFailure(`${messageOf(error)}. Start the server, or name it with --url.`);
    });
    if (answer && status < 300) return answer as Answer;
    if (!answer?.requestId || status === 404) throw this.notArauto(status);
    if (status === 401)
      throw new CallFailure(`${this.url} refused the key. Pass a merchant's key of that server as --api-key.`, status);
    throw new CallFailure(`The server answered ${status}: ${answer.message}`, status);
  }

  private notArauto(status: number): CallFailure {
    return new CallFailure(`${this.url} answered ${status}, but not as Arauto's API does. Check --url.`, status);
  }
}
