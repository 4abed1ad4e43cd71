// A report's number can be read from its ids, but they are scattered like UUIDs, which is the harder case for an index.

const scattered = (number) => (Math.imul(number, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');

export const chargeId = (number) => `ch_${scattered(number)}-0d7a-4a55-n${number}`;

export const orderId = (number) => `order-${number}`;

export const txid = (number) => `${scattered(number)}${String(number).padStart(24, '0')}`;

export const endToEndId = (number) =>
  `E${scattered(number).toUpperCase()}202601011200${String(number).padStart(11, '0')}`;

export const numberIn = (body) => Number(/-4a55-n(\d+)/.exec(body)?.[1]);
