import { hash, randomBytes } from 'node:crypto';

export const sha256 = (text: string): string => hash('sha256', text);

export const randomHex = (bytes: number): string => randomBytes(bytes).toString('hex');

/** The same parts always give the same id, so an event keeps its id after a restore. */
export const deriveEventId = (...parts: (string | boolean)[]): string =>
  `evt_${sha256(JSON.stringify(parts)).slice(0, 32)}`;

export const randomEventId = (): string => `evt_${crypto.randomUUID().replaceAll('-', '')}`;

// A row's key is its creation time in milliseconds times 1,000, plus a counter. Keys grow at one end, order a tenant's
// rows as they were committed, and turn a range of times into a range of keys.
const KEYS_PER_MS = 1000;

export const firstKeyAt = (ms: number): number => Math.min(Math.max(ms * KEYS_PER_MS, 0), Number.MAX_SAFE_INTEGER);

export const timeOfKey = (key: number): number => Math.floor(key / KEYS_PER_MS);

/** A version 7 UUID that holds the delivery's key, so that it is found without an index. The rest is random. */
export function newDeliveryId(key: number): string {
  const time = timeOfKey(key).toString(16).padStart(12, '0');
  const counter = (key % KEYS_PER_MS).toString(16).padStart(3, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${counter}${crypto.randomUUID().slice(18)}`;
}

export function keyOfDeliveryId(id: string): number | undefined {
  const parts = /^([0-9a-f]{8})-([0-9a-f]{4})-7([0-9a-f]{3})-[0-9a-f]{4}-[0-9a-f]{12}$/.exec(id);
  if (!parts) return undefined;
  return Math.min(
    Number.parseInt(`${parts[1]}${parts[2]}`, 16) * KEYS_PER_MS + Number.parseInt(`${parts[3]}`, 16),
    Number.MAX_SAFE_INTEGER,
  );
}
