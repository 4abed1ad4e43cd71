/** A shop's cookies and security policy can be large. Past this, the status line alone decides. */
const MAX_FRAMING_BYTES = 128 * 1024;
/** A line costs more to read than its few bytes, so it counts for this many more. That allows about a thousand. */
const BYTES_OF_A_LINE = 128;
const STATUS_LINE = /^\s*HTTP\/(\d(?:\.\d)?)[ \t]+([1-9]\d\d)(?!\d)/i;
const WELL_FORMED_HEADER = /^[!-9;-~]+:/;
const LINE_FEED = 10;

type Part = 'status' | 'headers' | 'body' | 'chunk size' | 'chunk end' | 'trailers' | 'done';

/**
 * Reads one HTTP/1 response. Node's and undici's parsers refuse answers that old hosts really send, such as a folded
 * header or a repeated Content-Length, and a refused 200 would have a payment sent again and again. This one takes
 * the status from any status line that curl would read, and whatever it can from the rest. That is safe because a
 * connection that carried anything irregular is never used again, so no bytes can pass for the next answer.
 */
export class ResponseReader {
  /** The final status, once its line has come. */
  statusCode: number | null = null;
  /** By lower-case name. Of a repeated header, the first stands. */
  readonly headers = new Map<string, string>();
  readonly body: Buffer[] = [];
  /** Whether the connection may carry another request, once this response is done. */
  reusable = true;
  private part: Part = 'status';
  private partialLine = '';
  private framingBytes = 0;
  private bodyBytes = 0;
  /** What is left of the body, or of its current chunk. */
  private remaining = 0;
  private chunked = false;

  constructor(private readonly maxBodyBytes: number) {}

  /** Nothing more is worth reading. If there is no status by then, the answer was not HTTP. */
  get done(): boolean {
    return this.part === 'done';
  }

  read(bytes: Buffer): void {
    let at = 0;
    while (at < bytes.length && !this.done)
      at = this.part === 'body' ? this.readBody(bytes, at) : this.readLine(bytes, at);
    if (at < bytes.length) this.reusable = false;
  }

  /** No more bytes will be read, so a line that lacks its end is taken as it is. */
  end(): void {
    if (this.partialLine && (this.part === 'headers' || STATUS_LINE.test(this.partialLine)))
      this.takeLine(this.partialLine.trimEnd());
    this.giveUp();
  }

  private giveUp(): void {
    this.part = 'done';
    this.reusable = false;
  }

  private readBody(bytes: Buffer, at: number): number {
    const piece = bytes.subarray(at, at + this.remaining);
    this.body.push(piece);
    this.remaining -= piece.length;
    this.bodyBytes += piece.length;
    if (this.remaining === 0) this.part = this.chunked ? 'chunk end' : 'done';
    if (this.bodyBytes > this.maxBodyBytes && !this.done) this.giveUp();
    return at + piece.length;
  }

  private readLine(bytes: Buffer, at: number): number {
    const lineFeed = bytes.indexOf(LINE_FEED, at);
    const next = lineFeed < 0 ? bytes.length : lineFeed + 1;
    const text = this.partialLine + bytes.toString('latin1', at, next);
    this.partialLine = lineFeed < 0 ? text : '';
    this.framingBytes += next - at;
    if (lineFeed >= 0) {
      this.framingBytes += BYTES_OF_A_LINE;
      if (!text.endsWith('\r\n')) this.reusable = false;
      this.takeLine(text.trimEnd());
    }
    if (this.framingBytes > MAX_FRAMING_BYTES) this.end();
    return next;
  }

  private takeLine(line: string): void {
    if (this.part === 'status') this.takeStatusLine(line);
    else if (this.part === 'chunk size') this.startChunk(line);
    else if (line === '') this.takeEmptyLine();
    else if (this.part === 'headers') this.takeHeader(line);
    else if (this.part === 'chunk end') this.giveUp();
  }

  private takeEmptyLine(): void {
    if (this.part === 'headers') this.startBody();
    else this.part = this.part === 'chunk end' ? 'chunk size' : 'done';
  }

  private takeStatusLine(line: string): void {
    const [, version, digits] = STATUS_LINE.exec(line) ?? [];
    const isFinal = Number(digits) >= 200;
    if (version !== '1.1' || !isFinal) this.reusable = false;
    if (isFinal) this.statusCode = Number(digits);
    if (digits) this.part = 'headers';
    else if (line) this.giveUp();
  }

  private takeHeader(line: string): void {
    if (!WELL_FORMED_HEADER.test(line)) {
      this.reusable = false;
      return;
    }
    const colon = line.indexOf(':');
    const name = line.slice(0, colon).toLowerCase();
    if (!this.headers.has(name)) this.headers.set(name, line.slice(colon + 1).trimStart());
    else if (name === 'content-length' || name === 'transfer-encoding' || name === 'connection') this.reusable = false;
  }

  private startBody(): void {
    const { statusCode, headers } = this;
    if (statusCode === null) {
      // That was an interim answer, such as 100 Continue. The final one follows.
      headers.clear();
      this.part = 'status';
      return;
    }
    const length = headers.get('content-length');
    const encoding = headers.get('transfer-encoding');
    if (/close/i.test(headers.get('connection') ?? '') || (encoding && length)) this.reusable = false;
    if (statusCode === 204 || statusCode === 304) {
      if (encoding || Number(length ?? 0) !== 0) this.reusable = false;
      this.part = 'done';
    } else if (encoding && /chunked/i.test(encoding)) {
      this.chunked = true;
      this.part = 'chunk size';
    } else {
      // Without a usable length, the body ends when the connection does.
      this.remaining = length && /^\d+$/.test(length) ? Number(length) : Infinity;
      this.part = this.remaining > 0 ? 'body' : 'done';
    }
  }

  private startChunk(line: string): void {
    this.remaining = Number.parseInt(line, 16);
    if (this.remaining >= 0) this.part = this.remaining > 0 ? 'body' : 'trailers';
    else this.giveUp();
  }
}
