import type { FastifyRequest } from 'fastify';
import type { Context } from '../context.js';
import { overloaded } from '../publishing/publisher.js';

declare module 'fastify' {
  interface FastifyRequest {
    countedBytes: number;
  }
}

/** A chunked body does not tell its size, so until it has arrived it counts as this share of its limit. */
const CHUNKED_SHARE = 1 / 16;

/** Bounds the bytes of the reports that are arriving or waiting to be stored. */
export class BackPressure {
  private waitingBytes = 0;

  constructor(private readonly context: Context) {}

  /** Counts a body before it is read, or refuses it. */
  expect(request: FastifyRequest, bodyLimit: number): void {
    const bytes = Number(request.headers['content-length'] ?? Math.ceil(bodyLimit * CHUNKED_SHARE));
    if (bytes > bodyLimit || request.raw.destroyed) return;
    this.context.publisher.refuseIfFull();
    this.take(bytes);
    request.countedBytes = bytes;
    request.raw.on('close', () => this.forget(request));
  }

  /** Counts a body by its real size until it has been stored, even if its sender has left. */
  async hold<Result>(request: FastifyRequest, store: () => Promise<Result>): Promise<Result> {
    const bytes = (request.body as Buffer | undefined)?.length ?? 0;
    this.forget(request);
    this.take(bytes);
    try {
      return await store();
    } finally {
      this.waitingBytes -= bytes;
    }
  }

  private take(bytes: number): void {
    const { limits } = this.context.config;
    if (this.waitingBytes > 0 && this.waitingBytes + bytes > limits.waitingBytes) throw overloaded();
    this.waitingBytes += bytes;
  }

  private forget(request: FastifyRequest): void {
    this.waitingBytes -= request.countedBytes;
    request.countedBytes = 0;
  }
}
