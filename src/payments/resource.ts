import { type Payment, summaryOf } from './kinds.js';

export { hasPersonalData, type Payment, searchTermsOf } from './kinds.js';

export const statusOf = (payment: Payment): string => summaryOf(payment).status;
