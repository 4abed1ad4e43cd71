import { conflict, invalid } from '../core/errors.js';
import { RawJson } from '../core/json.js';

interface Money {
  amount: number;
  currency: string;
}

export function firstAmount(data: { amount?: number }): number {
  if (data.amount === undefined)
    throw invalid('data.amount', 'is required, in whole cents, the first time an id is reported');
  return data.amount;
}

export function refuseOtherMoney(known: Money, data: Partial<Money>): void {
  for (const field of ['amount', 'currency'] as const) {
    if (data[field] !== undefined && data[field] !== known[field]) {
      throw conflict(`data.${field}`, `is ${data[field]}, but this id was reported with ${known[field]}`);
    }
  }
}

/** Free-form objects are kept as JSON text, so that their numbers keep their digits. */
export const spliced = (text: string | undefined): RawJson | undefined =>
  text === undefined ? undefined : new RawJson(text);
