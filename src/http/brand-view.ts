import type { Static } from '@sinclair/typebox';
import type { CataloguedBrand } from '../dialects/catalog.js';
import type * as common from './schemas/common.js';

export function brandView(brand: CataloguedBrand): Static<typeof common.Brand> {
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
  const {
    signatureHeaders: [signatureHeader = ''],
    testHeader = '',
  } = brand.signing;
  const singleSignatureEvents = [...brand.catalog.keys()].filter((event) => brand.dialect.schemeOf(event) === 'legacy');
  const policy = { timeoutSeconds, retryDelaysSeconds, moveDeliveries, defaultMode, retiredEvents };
  return {
    id,
    name,
    dialect: brand.dialect.name,
    color,
    logo,
    signatureHeader,
    testHeader,
    singleSignatureEvents,
    ...policy,
  };
}
