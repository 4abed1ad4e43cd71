// The thread that works on large bodies.
import { parentPort } from 'node:worker_threads';
import { ApiError } from '../core/errors.js';
import { BODY_TASKS, type TaskOutcome, type TaskRequest } from './body-tasks.js';

function outcomeOf({ name, input }: TaskRequest): TaskOutcome {
  try {
    return { result: Reflect.apply(BODY_TASKS[name], undefined, input) };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return { refusal: [error.statusCode, error.code, error.message, error.details] };
  }
}

parentPort?.on('message', (request: TaskRequest) => parentPort?.postMessage(outcomeOf(request)));
