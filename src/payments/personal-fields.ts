// What an erasure, and retention, take out of a payment. A refund's `reason` goes too.

export const PERSONAL_CHARGE_FIELDS = ['customer', 'metadata', 'expected_payer_document'] as const;
export const PERSONAL_MED_FIELDS = ['customer_name', 'charge_metadata', 'reason', 'appeal_reason'] as const;

export function without<T extends object, Field extends keyof T>(object: T, fields: readonly Field[]): Omit<T, Field> {
  // `delete` would turn the copy into a hash table, which is slow to read and to serialize.
  const rest: Partial<T> = {};
  for (const field in object) if (!fields.includes(field as keyof T as Field)) rest[field] = object[field];
  return rest as Omit<T, Field>;
}

export const withoutReason = <Refund extends { reason: string | null }>(refund: Refund): Refund => ({
  ...refund,
  reason: null,
});
