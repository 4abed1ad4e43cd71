import { isObject } from '../core/json.js';
import type { SendOptions } from '../outbound/target.js';

/**
 * An endpoint's options, each absent when it is off. `features/endpoints/options/` checks and stores them.
 * The row's `options` holds them as the API shows them, with `***` for each secret value. Those that have secret values,
 * the SendOptions, are also in the row's `sealed`, whole.
 */
export interface EndpointOptions extends SendOptions {
  /** By path, such as `metadata.store`, the values that pass. */
  filter?: Record<string, string[]>;
  /** When `filter` got its value. It is no option, and is not shown. */
  filterSince?: number;
  rateLimit?: number;
  paused?: boolean;
  ordered?: boolean;
}

/** What stands for options that cannot be read. Sending without them could break their promises, so nothing is sent. */
export const UNREADABLE_OPTIONS: EndpointOptions = { paused: true };

function parsed(stored: string): unknown {
  try {
    return JSON.parse(stored);
  } catch {
    return undefined;
  }
}

export function parseOptions(stored: string | null): EndpointOptions {
  const options = stored ? parsed(stored) : {};
  return isObject(options) ? options : UNREADABLE_OPTIONS;
}

/** An endpoint's stored `events`, or nothing if they cannot be read. */
export function parseEvents(stored: string): string[] | undefined {
  const names = parsed(stored);
  return Array.isArray(names) && names.every((name) => typeof name === 'string') ? names : undefined;
}
