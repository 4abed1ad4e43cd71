import { Type } from '@sinclair/typebox';
import { Whole } from '../../../core/schema.js';
import type { EndpointOption } from './option.js';

// The options that need no check beyond their schema. What each does is in delivery/options/.

export const rateLimit: EndpointOption<number> = {
  schema: Whole(1, 10_000, { description: 'The most requests in any one second, over all servers.' }),
};

export const paused: EndpointOption<boolean> = {
  schema: Type.Boolean({ description: 'Deliveries are queued and wait, using no attempts.' }),
  off: false,
};

export const ordered: EndpointOption<boolean> = {
  schema: Type.Boolean({
    description: "A payment's event leaves only after the one before it has succeeded or ended.",
  }),
  off: false,
};
