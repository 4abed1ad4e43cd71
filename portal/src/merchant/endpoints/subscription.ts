import type { Brand, Endpoint, EndpointMode } from '../../api/types';
import { t } from '../../i18n';
import { path } from '../../lib/url';

export const routeOf = ({ id }: Endpoint): string => path`/v1/webhooks/endpoints/${id}`;

export function retiredNames(brand: Brand, endpoint: Endpoint | undefined): [name: string, replacement: string][] {
  return Object.entries(brand.retiredEvents).filter(([name]) => endpoint?.events.includes(name));
}

/** Whether a wildcard among `events`, such as `*` or `charge.*`, takes this current name. */
export const isUnderWildcard = (events: string[], name: string): boolean =>
  events.some((each) => each !== name && each.endsWith('*') && name.startsWith(each.slice(0, -1)));

/** Those of `names` that the endpoint subscribes to. */
export function takenAmong(names: string[], { events }: Endpoint, { retiredEvents }: Brand): string[] {
  return names.filter(
    (name) => events.includes(name) || (!Object.hasOwn(retiredEvents, name) && isUnderWildcard(events, name)),
  );
}

export function modeLabel(mode: EndpointMode): string {
  return { all: t('Live and test'), live: t('Live only'), test: t('Test only') }[mode];
}
