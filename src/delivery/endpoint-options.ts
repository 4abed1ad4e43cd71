import type { SendOptions } from '../outbound/target.js';

/**
 * An endpoint's options, each absent when it is off. `features/endpoints/options/` checks and stores them.
 * The row's `options` holds them as the API shows them, with `***` for each secret value. Those that have secret values,
 * the SendOptions, are also in the row's `sealed`, whole.
 */
export interface EndpointOptions extends SendOptions {}

export const parseOptions = (stored: string | null): EndpointOptions => (stored ? JSON.parse(stored) : {});
