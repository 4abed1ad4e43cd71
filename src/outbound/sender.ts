import type { IncomingHttpHeaders } from 'node:http';
import type { Socket } from 'node:net';
import { Agent, type Dispatcher } from 'undici';
import type { CancelTimer, Clock } from '../core/clock.js';
import { brokeUsedSocket, type ConnectorOptions, guardedConnector } from './connector.js';
import { explainFailure, failureOfStatus, SendFailure } from './failures.js';
import type { Target } from './target.js';

export interface Post {
  target: Target;
  headers: Record<string, string>;
  body: string;
  timeoutMs: number;
}

export interface Answer {
  statusCode: number | null;
  /** Absent when a 2xx status line came in time. */
  failure?: SendFailure;
  /** As much as was read, as text that any database can hold. */
  body: string | null;
  retryAfter?: string;
  /** Until the status line. */
  durationMs: number;
}

export interface SenderOptions extends ConnectorOptions {
  clock: Clock;
  responseBodyBytes: number;
}

/** The status line has decided the outcome, so a slow body may not hold it back for long. */
const BODY_WAIT_MS = 2000;
/** A shop's cookies and security policy can pass Node's 16 KiB, and must not turn its 200 into a failure. */
const MAX_HEADER_BYTES = 64 * 1024;
const DONE_READING = new Error('Done reading');

const firstOf = (header: string | string[] | undefined): string | undefined =>
  Array.isArray(header) ? header[0] : header;

/** A byte that is not text becomes a mark of three bytes, so the cut comes last, and between two characters. */
function excerptOf(chunks: Buffer[], maxBytes: number): string {
  const text = Buffer.concat(chunks).toString().replaceAll('\0', '\ufffd');
  if (Buffer.byteLength(text) <= maxBytes) return text;
  return new TextDecoder().decode(Buffer.from(text).subarray(0, maxBytes), { stream: true });
}

class Exchange implements Dispatcher.DispatchHandler {
  private readonly startedAt: number;
  private readonly answer: Answer = { statusCode: null, body: null, durationMs: 0 };
  private readonly chunks: Buffer[] = [];
  private bytes = 0;
  private controller: Dispatcher.DispatchController | undefined;
  private cancelTimer: CancelTimer;
  private ended = false;

  constructor(
    private readonly post: Post,
    private readonly options: SenderOptions,
    private readonly resolve: (answer: Answer) => void,
    private sendOnNewSocket: ((exchange: Exchange) => void) | undefined,
  ) {
    this.startedAt = options.clock.now();
    this.cancelTimer = options.clock.after(post.timeoutMs, () =>
      this.cutShort(new SendFailure('TIMEOUT', `Timeout: no answer within ${post.timeoutMs / 1000} s.`)),
    );
  }

  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    // The connection came after the deadline.
    if (this.ended) controller.abort(DONE_READING);
  }

  /** The first byte of an answer: the receiver has seen the request, so it is not sent again within this attempt. */
  onResponseStarted(): void {
    this.sendOnNewSocket = undefined;
  }

  onResponseStart(_controller: unknown, statusCode: number, headers: IncomingHttpHeaders): void {
    if (statusCode < 200 || this.ended) return;
    const { answer, options } = this;
    answer.statusCode = statusCode;
    answer.durationMs = this.elapsedMs();
    answer.failure = failureOfStatus(statusCode, firstOf(headers.location));
    answer.retryAfter = firstOf(headers['retry-after']);
    this.cancelTimer();
    this.cancelTimer = options.clock.after(Math.min(BODY_WAIT_MS, this.post.timeoutMs - answer.durationMs), () =>
      this.cutShort(),
    );
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    this.chunks.push(chunk);
    this.bytes += chunk.length;
    if (this.bytes > this.options.responseBodyBytes) this.cutShort();
  }

  onResponseEnd(): void {
    this.end();
  }

  onResponseError(_controller: unknown, error: Error): void {
    if (this.ended) return;
    const failure = explainFailure(error);
    const resend = this.sendOnNewSocket;
    if (resend && failure.code === 'CONNECTION_BROKEN' && brokeUsedSocket(error)) {
      this.sendOnNewSocket = undefined;
      this.controller = undefined;
      resend(this);
    } else this.end(failure);
  }

  private elapsedMs(): number {
    return Math.max(0, this.options.clock.now() - this.startedAt);
  }

  private cutShort(failure?: SendFailure): void {
    this.end(failure);
    this.controller?.abort(DONE_READING);
  }

  private end(failure?: SendFailure): void {
    if (this.ended) return;
    this.ended = true;
    this.cancelTimer();
    if (this.answer.statusCode === null) {
      this.resolve({ ...this.answer, failure, durationMs: this.elapsedMs() });
      return;
    }
    this.answer.body = excerptOf(this.chunks, this.options.responseBodyBytes);
    this.resolve(this.answer);
  }
}

/** Makes one POST, and turns whatever happens into an Answer. */
export class Sender {
  private readonly keptAlive: Agent;
  private readonly oneUse: Agent;
  private readonly connecting = new Set<Socket>();

  constructor(private readonly options: SenderOptions) {
    const settings = {
      connect: guardedConnector(options, this.connecting),
      maxHeaderSize: MAX_HEADER_BYTES,
      // The deadline is ours, on the clock that was passed in.
      headersTimeout: 0,
      bodyTimeout: 0,
    };
    this.keptAlive = new Agent({ ...settings, keepAliveMaxTimeout: 30_000 });
    this.oneUse = new Agent({ ...settings, pipelining: 0 });
  }

  send(post: Post): Promise<Answer> {
    const { origin, path, authorization } = post.target;
    const headers = authorization ? { ...post.headers, Authorization: authorization } : post.headers;
    const request = { origin, path, method: 'POST', headers, body: post.body };
    return new Promise((resolve) => {
      const sendOnNewSocket = (exchange: Exchange) => this.oneUse.dispatch(request, exchange);
      this.keptAlive.dispatch(request, new Exchange(post, this.options, resolve, sendOnNewSocket));
    });
  }

  async close(): Promise<void> {
    for (const socket of this.connecting) socket.destroy(new Error('The sender was closed'));
    await Promise.all([this.keptAlive.destroy(), this.oneUse.destroy()]);
  }
}
