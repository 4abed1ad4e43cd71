import type { Socket } from 'node:net';
import { TextDecoder } from 'node:util';
import type { Bag } from '../core/bag.js';
import type { CancelTimer, Clock } from '../core/clock.js';
import { messageOf } from '../core/errors.js';
import type { Connector } from './connector.js';
import { explainFailure, failureOfAnswer, ownFault, SendFailure, timedOut, withTlsAdvice } from './failures.js';
import type { Connection, ConnectionPool, ConnectionUser } from './pool.js';
import { ResponseReader } from './response-reader.js';
import type { Target } from './target.js';

export interface Post {
  target: Target;
  headers: Record<string, string>;
  body: string;
  timeoutMs: number;
  /** Called each time that the request is about to be written, which then waits for it. The timeout stands still meanwhile. */
  awaitTurn?(): Promise<void>;
}

export interface Answer {
  statusCode: number | null;
  /** Absent when a 2xx status line came in time, unless it was a firewall's challenge. */
  failure?: SendFailure;
  /** As much as was read, as text that any database can hold. */
  body: string | null;
  retryAfter?: string;
  /** Until the status line. */
  durationMs: number;
  /** The part of that which it spent in `awaitTurn`, if any. */
  waitedMs?: number;
}

export interface ExchangeParts {
  clock: Clock;
  connector: Connector;
  pool: ConnectionPool;
  /** The exchanges that have not ended. */
  running: Bag<Exchange>;
}

/** The status line has decided the outcome, so a slow body may not hold it back for long. */
const BODY_WAIT_MS = 2000;

const UTF8 = new TextDecoder();
const LINE_BREAK = /[\r\n\0]/;

function decoderFor(contentType = ''): TextDecoder {
  const charset = /charset=["']?(?!utf-8)([\w:.-]+)/i.exec(contentType)?.[1];
  try {
    return charset ? new TextDecoder(charset) : UTF8;
  } catch {
    // The receiver named a charset that does not exist.
    return UTF8;
  }
}

/** Decoding can lengthen the text, so it is cut to `maxBytes` afterwards, between two characters. */
function excerptOf({ body, headers }: ResponseReader, maxBytes: number): string {
  if (body.length === 0) return '';
  const text = decoderFor(headers.get('content-type')).decode(Buffer.concat(body)).replaceAll('\0', '\ufffd');
  if (Buffer.byteLength(text) <= maxBytes) return text;
  return new TextDecoder().decode(Buffer.from(text).subarray(0, maxBytes), { stream: true });
}

/** A line break would let a value add headers of its own. */
function requestText({ target, headers, body }: Post): string {
  let text = `POST ${target.path} HTTP/1.1\r\nHost: ${target.hostHeader}\r\n`;
  let hasAccept = false;
  for (const name in headers) {
    const value = headers[name] as string;
    if (LINE_BREAK.test(name) || LINE_BREAK.test(value))
      throw new SendFailure('SENDER_FAULT', 'A header of the request has a line break.');
    hasAccept ||= name.length === 6 && name.toLowerCase() === 'accept';
    text += `${name}: ${value}\r\n`;
  }
  // Some hosts' firewalls refuse a request without Accept.
  if (!hasAccept) text += 'Accept: */*\r\n';
  return `${text}Connection: keep-alive\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
}

/** One POST and its answer. Whatever happens, `resolve` is called once, by the deadline plus its waits for a turn. */
export class Exchange implements ConnectionUser {
  placeInBag = -1;
  private readonly startedAt: number;
  private readonly response: ResponseReader;
  private cancelTimer: CancelTimer;
  /** The socket that is being opened for it. */
  private opening: Socket | undefined;
  private connection: Connection | undefined;
  /** The request went on a kept connection, and no byte has come back. */
  private mayResend = false;
  private statusAfterMs: number | undefined;
  /** Set while it waits for its turn. */
  private waitingAfterMs: number | undefined;
  private waitedMs = 0;
  private ended = false;

  constructor(
    private readonly parts: ExchangeParts,
    private readonly post: Post,
    private readonly maxBodyBytes: number,
    private readonly resolve: (answer: Answer) => void,
  ) {
    this.startedAt = parts.clock.monotonic();
    this.response = new ResponseReader(maxBodyBytes);
    this.cancelTimer = this.timeOutAfter(post.timeoutMs);
  }

  start(): void {
    const { pool, running } = this.parts;
    running.add(this);
    const kept = pool.take(this.post.target.scope + this.post.target.origin);
    this.mayResend = kept !== undefined;
    if (kept) this.sendOn(kept);
    else this.sendOnNewConnection();
  }

  onData(bytes: Buffer): void {
    const { response } = this;
    this.mayResend = false;
    response.read(bytes);
    if (response.done) this.end();
    else if (response.statusCode !== null && this.statusAfterMs === undefined) {
      this.statusAfterMs = this.elapsedMs();
      this.cancelTimer();
      const waitMs = Math.min(BODY_WAIT_MS, this.post.timeoutMs + this.waitedMs - this.statusAfterMs);
      this.cancelTimer = this.parts.clock.after(waitMs, () => this.cutShort());
    }
  }

  onBreak(error: Error): void {
    this.connection = undefined;
    this.stopWaiting();
    if (this.mayResend) {
      // The server closed the idle connection just as the request left.
      this.mayResend = false;
      this.sendOnNewConnection();
      return;
    }
    this.cutShort(withTlsAdvice(explainFailure(error), this.post.target.tls));
  }

  /** Stops reading. `failure` is the outcome unless a status line has come. */
  cutShort(failure?: SendFailure): void {
    this.response.end();
    this.end(failure);
  }

  private sendOn(connection: Connection): void {
    this.connection = connection;
    connection.user = this;
    const turn = this.post.awaitTurn?.();
    if (turn) this.writeAfter(turn, connection);
    else this.write(connection);
  }

  private writeAfter(turn: Promise<void>, connection: Connection): void {
    this.cancelTimer();
    this.waitingAfterMs = this.elapsedMs();
    turn.then(
      () => {
        // The server may have closed the connection meanwhile.
        if (this.ended || this.connection !== connection) return;
        this.stopWaiting();
        this.write(connection);
      },
      (error) => this.cutShort(ownFault(messageOf(error))),
    );
  }

  private stopWaiting(): void {
    if (this.waitingAfterMs === undefined) return;
    this.cancelTimer();
    this.cancelTimer = this.timeOutAfter(this.post.timeoutMs + this.waitedMs - this.waitingAfterMs);
    this.waitedMs += this.elapsedMs() - this.waitingAfterMs;
    this.waitingAfterMs = undefined;
  }

  private timeOutAfter(ms: number): CancelTimer {
    return this.parts.clock.after(ms, () => this.cutShort(timedOut(this.post.timeoutMs)));
  }

  private write(connection: Connection): void {
    try {
      connection.socket.write(requestText(this.post));
    } catch (error) {
      this.cutShort(explainFailure(error));
    }
  }

  private sendOnNewConnection(): void {
    const { connector, pool } = this.parts;
    const { target } = this.post;
    const watch = <S extends Socket>(socket: S): S => {
      this.opening = socket;
      if (this.ended) this.abandonOpening();
      return socket;
    };
    connector.open(target, watch).then(
      (socket) => {
        this.opening = undefined;
        if (!this.ended) this.sendOn(pool.add(socket, target.scope + target.origin));
      },
      (error) => this.onBreak(error),
    );
  }

  /** The error ends the connector's wait for this socket. */
  private abandonOpening(): void {
    this.opening?.on('error', () => {}).destroy(new Error('The request has ended'));
  }

  private elapsedMs(): number {
    return Math.round(this.parts.clock.monotonic() - this.startedAt);
  }

  private end(failure?: SendFailure): void {
    if (this.ended) return;
    this.ended = true;
    const { parts, connection, response } = this;
    this.cancelTimer();
    this.abandonOpening();
    parts.running.delete(this);
    // A server may answer before it has read a large request, and the rest would then pass for the next one.
    // `writableLength` cannot tell: TLS confirms a write a turn later, which a quick answer overtakes.
    if (response.reusable && connection && !connection.socket.writableNeedDrain)
      parts.pool.release(connection, response.headers.get('keep-alive'));
    else if (connection) parts.pool.discard(connection);
    // Idle connections hold the descriptors and the memory that we may be short of. A refused turn is no such shortage.
    if (failure?.code === 'SENDER_FAULT' && this.waitingAfterMs === undefined) parts.pool.discardIdle();
    this.resolve(this.answer(failure));
  }

  private answer(failure: SendFailure | undefined): Answer {
    const { statusCode, headers } = this.response;
    const durationMs = this.statusAfterMs ?? this.elapsedMs();
    if (statusCode === null) {
      failure ??= new SendFailure('INVALID_RESPONSE', 'The answer was not valid HTTP.');
      return { statusCode, failure, body: null, retryAfter: undefined, durationMs };
    }
    return {
      statusCode,
      failure: failureOfAnswer(statusCode, headers),
      body: excerptOf(this.response, this.maxBodyBytes),
      retryAfter: headers.get('retry-after'),
      durationMs,
      waitedMs: this.waitedMs || undefined,
    };
  }
}
