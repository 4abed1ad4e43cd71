// A report's number can be read from its ids, but they are scattered like UUIDs, which is the harder case for an index.

const scattered = (number) => (Math.imul(number, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');

export const chargeId = (number) => `ch_${scattered(number)}-0d7a-4a55-n${number}`;

export const orderId = (number) => `order-${number}`;

export const numberIn = (body) => Number(/-4a55-n(\d+)/.exec(body)?.[1]);
