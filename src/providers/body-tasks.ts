import { once } from 'node:events';
import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { ApiError } from '../core/errors.js';
import { Lines } from '../core/lines.js';
import { type CallbackLimits, type ProviderKind, readCallback } from './adapters.js';
import { bodyAbout, mentions, scrubbedBody } from './scrub.js';

// A provider chooses its body's shape, and megabytes of the wrong shape take seconds to read. So all work on a large
// body is done on another thread, one body at a time, which also bounds the memory that it takes.

/** Each takes the body first, and only what can pass between threads. */
export const BODY_TASKS = {
  read: (bytes: Uint8Array, kind: ProviderKind, limits: CallbackLimits) => readCallback(kind, bytes, limits),
  mentions,
  scrub: scrubbedBody,
  keepItemsAbout: bodyAbout,
};
type Tasks = typeof BODY_TASKS;

export interface TaskRequest {
  name: keyof Tasks;
  input: unknown[];
}

/** An error loses its class on the way between threads, so a refusal comes as what it is made of. */
export type TaskOutcome = { result: unknown } | { refusal: ConstructorParameters<typeof ApiError> };

// A thread needs JavaScript, so it always runs the built file.
const WORKER_FILE = createRequire(import.meta.url).resolve('#dist/providers/body-worker.js');
export const LARGE_BYTES = 64 * 1024;
/** The thread ends after this long without work, and its memory goes with it. */
const IDLE_MS = 1000;

const line = new Lines(1);
let idle: { worker: Worker; timer: NodeJS.Timeout } | undefined;

function takeWorker(): Worker {
  clearTimeout(idle?.timer);
  const worker = idle?.worker ?? new Worker(WORKER_FILE, { resourceLimits: { maxYoungGenerationSizeMb: 8 } });
  idle = undefined;
  worker.ref();
  return worker;
}

async function onWorker(request: TaskRequest): Promise<unknown> {
  const worker = takeWorker();
  worker.postMessage(request);
  // This rejects if the thread fails. It has then ended, and the next task starts another.
  const [outcome] = (await once(worker, 'message')) as [TaskOutcome];
  worker.unref();
  idle = { worker, timer: setTimeout(() => void takeWorker().terminate(), IDLE_MS).unref() };
  if ('refusal' in outcome) throw new ApiError(...outcome.refusal);
  return outcome.result;
}

export async function runOnBody<Name extends keyof Tasks>(
  name: Name,
  ...input: Parameters<Tasks[Name]>
): Promise<ReturnType<Tasks[Name]>> {
  if (input[0].length <= LARGE_BYTES) return Reflect.apply(BODY_TASKS[name], undefined, input);
  return line.run('', 1, () => onWorker({ name, input })) as Promise<ReturnType<Tasks[Name]>>;
}
