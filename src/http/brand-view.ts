import type { Static } from '@sinclair/typebox';
import type { Brand } from '../dialects/brand.js';
import type * as common from './schemas/common.js';

export function brandView(brand: Brand): Static<typeof common.Brand> {
  const {
    id,
    name,
    color = null,
    logo = null,
    timeoutSeconds,
    retryDelaysSeconds,
    moveDeliveries,
    defaultMode,
    retiredEvents,
  } = brand;
  const { signatureHeader, testHeader } = brand.signer;
  const policy = { timeoutSeconds, retryDelaysSeconds, moveDeliveries, defaultMode, retiredEvents };
  return { id, name, dialect: brand.dialectName, color, logo, signatureHeader, testHeader, ...policy };
}
