import type { ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { ApiError } from '../core/errors.js';
import { Allowance } from './allowance.js';
import { pacedChunks } from './incoming.js';
import { tooLarge } from './refusals.js';

/** One request's body. It counts until its answer has left and its handler has ended, whichever is later. */
export class CountedBody {
  private bytes = 0;
  private users = 1;

  constructor(
    private readonly pool: BackPressure,
    private readonly share: string,
    response: ServerResponse,
  ) {
    response.once('close', () => this.leave());
  }

  /** Throws if the share has no room. */
  grow(bytes: number): void {
    if (this.users === 0) return;
    if (!this.pool.allowance.hasRoom(this.share, bytes, this.bytes)) throw this.pool.refusal();
    this.pool.allowance.add(this.share, bytes);
    this.bytes += bytes;
  }

  /** Keeps the body counted while it is being stored, even if its sender leaves. */
  async during<Result>(handle: () => Promise<Result>): Promise<Result> {
    this.users++;
    try {
      return await handle();
    } finally {
      this.leave();
    }
  }

  /** A chunked body does not tell its size, so it is counted as it arrives. */
  metered(payload: Readable, bodyLimit: number): Readable {
    return Readable.from(this.chunksOf(payload, bodyLimit), { objectMode: false });
  }

  private async *chunksOf(payload: Readable, bodyLimit: number): AsyncGenerator<Buffer> {
    for await (const chunk of pacedChunks(payload)) {
      if (this.bytes + chunk.length > bodyLimit) throw tooLarge('The body', bodyLimit);
      this.grow(chunk.length);
      yield chunk;
    }
  }

  private leave(): void {
    if (--this.users > 0) return;
    this.pool.allowance.add(this.share, -this.bytes);
    this.bytes = 0;
  }
}

/** Bounds the bytes of the bodies that are arriving or being handled, for each sender of one kind. */
export class BackPressure {
  readonly allowance: Allowance;

  constructor(
    bytesPerShare: number,
    readonly refusal: () => ApiError,
  ) {
    this.allowance = new Allowance(bytesPerShare);
  }

  /** Counts the size that a request declares before its body is read, or refuses it. */
  expect({ share, headers, routeOptions }: FastifyRequest, reply: FastifyReply): CountedBody | undefined {
    const declared = Number(headers['content-length'] ?? 0);
    // Fastify refuses a body that is too large, with an error that says so.
    if (declared > routeOptions.bodyLimit || reply.raw.destroyed) return undefined;
    const body = new CountedBody(this, share, reply.raw);
    if (declared > 0) body.grow(declared);
    return body;
  }
}
