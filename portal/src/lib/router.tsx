import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { offerSession } from '../api/session';
import { ROOT } from './root';
import { createStore, useStore } from './store';
import { type Query, withQuery } from './url';

const BASE = `${ROOT}/portal`;
const herePath = (): string => location.pathname.slice(BASE.length);
const address = createStore(herePath() + location.search);
/** The query that each page last had, so that a link back to a list keeps its filters. */
const lastQueries = new Map([[herePath(), location.search]]);

function arrive(): void {
  lastQueries.set(herePath(), location.search);
  address.set(herePath() + location.search);
}
addEventListener('popstate', arrive);

/** The console shows a merchant's screens under that tenant's page, and their links stay under it. */
function resolve(to: string): string {
  if (to.startsWith('/console')) return to;
  return (/^\/console\/tenants\/[^/]+/.exec(herePath())?.[0] ?? '') + to;
}

export const asLastSeen = (to: string): string => to + (lastQueries.get(resolve(to)) ?? '');

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](history.state, '', BASE + resolve(to));
  arrive();
}

/** Changes some of this page's query. The address is where a page keeps its filters. */
export function changeQuery(changes: Query, { replace = true } = {}): void {
  const query = { ...Object.fromEntries(new URLSearchParams(location.search)), ...changes };
  navigate(withQuery(herePath(), query), { replace });
}

export interface Route {
  /** Still percent-encoded, and so ready to go into an API path. */
  segments: string[];
  query: Record<string, string | undefined>;
}

export function useRoute(): Route {
  const url = new URL(`/portal${useStore(address)}`, location.origin);
  return { segments: url.pathname.split('/').filter(Boolean).slice(1), query: Object.fromEntries(url.searchParams) };
}

export function Link({ to, ...props }: { to: string } & ComponentProps<'a'>): ReactNode {
  function follow(event: MouseEvent<HTMLAnchorElement>): void {
    if (event.button > 1) return;
    if (event.button === 1 || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) {
      offerSession(event.currentTarget, { opensNow: true });
      return;
    }
    event.preventDefault();
    // The second half of a double click was meant for whatever stood here before.
    if (event.detail < 2) navigate(to);
  }
  return (
    <a
      {...props}
      href={BASE + resolve(to)}
      onClick={follow}
      onAuxClick={follow}
      onContextMenu={(event) => offerSession(event.currentTarget, { opensNow: false })}
    />
  );
}
