import type { Brand, Endpoint, EndpointMode } from '../../api/types';
import { t } from '../../i18n';

export function retiredNames(brand: Brand, endpoint: Endpoint | undefined): [name: string, replacement: string][] {
  return Object.entries(brand.retiredEvents).filter(([name]) => endpoint?.events.includes(name));
}

export function modeLabel(mode: EndpointMode): string {
  return { all: t('Live and test'), live: t('Live only'), test: t('Test only') }[mode];
}
