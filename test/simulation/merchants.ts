export const TIMEOUT_SECONDS = 10;

const policy = { timeoutSeconds: TIMEOUT_SECONDS, retryDelaysSeconds: [0, 2, 30] };
export const CONFIG = {
  brands: { moving: { dialect: 'moonip', ...policy }, fixed: { dialect: 'standard', ...policy } },
};

/** Each tenant's brand. */
export const TENANTS = { north: 'moving', south: 'moving', east: 'fixed' };
export const EVENT_NAMES = ['charge.created', 'charge.paid', 'charge.failed', 'charge.expired', 'charge.refunded'];

/** No request leaves the process, so nothing looks this name up. */
export const SHOPS = 'https://shops.example';

/** All tenants and modes use the same charge ids, so only a body's amount tells whose it is. */
export const amountOf = (tenant, test) => 987_654_100 + 100 * (2 * Object.keys(TENANTS).indexOf(tenant) + Number(test));

/** Invented customers, whose documents have valid check digits. */
export const PEOPLE = [
  { name: 'Cliente Primeira', document: '11144477735' },
  { name: 'Cliente Segunda', document: '12345678909' },
];
export const holdsPersonalData = (text) =>
  PEOPLE.some(({ name, document }) => text.includes(name) || text.includes(document));

export const chargeName = ({ tenant, test, id }) => `${tenant} ${test ? 'test' : 'live'} ${id}`;
