import type { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';

/**
 * A body's bytes, a bufferful for each turn of the event loop. Left to itself Node reads megabytes in one turn, which
 * takes it a second when they come in chunks of one byte. The request outlives its reader, so that it can be answered.
 */
export async function* pacedChunks(request: Readable): AsyncGenerator<Buffer> {
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    yield chunk;
    await nextTurn();
  }
}

/** Reads what is left of a body and keeps none of it. It ends quietly if the client leaves. */
export async function discardBody(request: Readable): Promise<void> {
  const chunks = pacedChunks(request);
  while (!(await chunks.next().catch(() => ({ done: true }))).done);
}
