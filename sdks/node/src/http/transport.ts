import { setTimeout as sleep } from 'node:timers/promises';
import { ArautoConnectionError } from '../errors.js';
import { readJson, writeJson } from '../json.js';
import { type Operations, ROUTES } from '../routes.generated.js';
import { apiErrorOf, retryDelaySeconds } from './failures.js';
import type { Connection } from './options.js';
import { pathOf, searchOf } from './urls.js';

interface CallOptions {
  /** How long the server may rightly hold its answer. */
  extraSeconds?: number;
  /** Whether sending it twice does no harm. By default only a GET is: a lost answer does not mean that nothing happened. */
  repeatable?: boolean;
  /** The answer is a CSV file, and is given as text. */
  csv?: boolean;
  signal?: AbortSignal | undefined;
}

/** Sends requests, and turns each answer into JSON or an error. */
export class Transport {
  // Private, so that logging a client never prints its key.
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  call<Name extends keyof Operations>(
    name: Name,
    input: Operations[Name]['takes'],
    options: { csv: true },
  ): Promise<string>;
  call<Name extends keyof Operations>(
    name: Name,
    input: Operations[Name]['takes'],
    options?: CallOptions,
  ): Promise<Operations[Name]['gives']>;
  async call(name: keyof Operations, input: object, options: CallOptions = {}): Promise<unknown> {
    const [method, template] = ROUTES[name];
    const { query = {}, body, ...ids }: { query?: object; body?: unknown } = input;
    const path = pathOf(template, ids) + searchOf(query);
    const text = body === undefined ? undefined : writeJson(body);
    const { repeatable = method === 'GET', signal } = options;
    for (let retries = 0; ; retries++) {
      try {
        return await this.#exchange(method, path, text, options);
      } catch (error) {
        const mayRetry = repeatable && retries < this.#connection.maxRetries;
        const delay = mayRetry ? retryDelaySeconds(error, retries) : undefined;
        if (delay === undefined) throw error;
        await sleep(delay * 1000, undefined, { signal });
      }
    }
  }

  async #exchange(method: string, path: string, body: string | undefined, options: CallOptions): Promise<unknown> {
    const { baseUrl, headers, timeoutSeconds } = this.#connection;
    const { extraSeconds = 0, signal } = options;
    signal?.throwIfAborted();
    // Not AbortSignal.any: Node 20 leaks with it when one signal outlives many requests, as a feed's does.
    const stopper = new AbortController();
    const stop = () => stopper.abort();
    const seconds = timeoutSeconds + extraSeconds;
    const timer = setTimeout(stop, seconds * 1000);
    signal?.addEventListener('abort', stop);
    let response: Response;
    let text: string;
    try {
      response = await fetch(baseUrl + path, {
        method,
        body,
        headers: body === undefined ? headers : { ...headers, 'content-type': 'application/json' },
        // Following one would send the request to wherever it points.
        redirect: 'manual',
        signal: stopper.signal,
      });
      text = await response.text();
    } catch (error) {
      signal?.throwIfAborted();
      const reason = stopper.signal.aborted ? `timed out after ${seconds} s` : reasonOf(error);
      throw new ArautoConnectionError(`No complete answer from ${baseUrl}: ${reason}`, { cause: error });
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', stop);
    }
    if (options.csv && response.ok && response.headers.get('content-type')?.startsWith('text/csv')) return text;
    const answer = readJson(text);
    if (response.ok && !options.csv && typeof answer === 'object' && answer !== null) return answer;
    throw apiErrorOf(response, answer);
  }
}

/** Every network error of fetch reads "fetch failed". Its cause says more. */
function reasonOf(error: unknown): string {
  const { message, cause } = error as { message: string; cause?: NodeJS.ErrnoException };
  return cause?.message || cause?.code || message;
}

/** A group of routes. */
export abstract class Resource {
  constructor(protected readonly transport: Transport) {}
}
