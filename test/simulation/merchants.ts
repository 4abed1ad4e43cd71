export const TIMEOUT_SECONDS = 10;

const policy = { timeoutSeconds: TIMEOUT_SECONDS, retryDelaysSeconds: [0, 2, 30] };
export const CONFIG = {
  brands: { moving: { dialect: 'moonip', ...policy }, fixed: { dialect: 'standard', ...policy } },
};

/** Each tenant's brand. */
export const TENANTS = { north: 'moving', south: 'moving', east: 'fixed' };
export const EVENT_NAMES = ['charge.created', 'charge.paid', 'charge.failed', 'charge.expired', 'charge.refunded'];

/** All tenants and modes use the same charge ids, so only a body's amount tells whose it is. */
export const amountOf = (tenant, test) => 987_654_100 + 100 * (2 * Object.keys(TENANTS).indexOf(tenant) + Number(test));
