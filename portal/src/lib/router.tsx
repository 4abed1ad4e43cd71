import type { ComponentProps, MouseEvent, ReactNode } from 'react';
import { createStore, useStore } from './store';

const BASE = '/portal';
const here = (): string => location.pathname.slice(BASE.length) + location.search;
const address = createStore(here());
addEventListener('popstate', () => address.set(here()));

export function navigate(to: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', BASE + to);
  address.set(here());
}

export interface Route {
  /** Still percent-encoded, and so ready to go into an API path. */
  segments: string[];
  query: Record<string, string | undefined>;
}

export function useRoute(): Route {
  const url = new URL(BASE + useStore(address), location.origin);
  return { segments: url.pathname.split('/').filter(Boolean).slice(1), query: Object.fromEntries(url.searchParams) };
}

export function Link({ to, ...props }: { to: string } & ComponentProps<'a'>): ReactNode {
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(to);
  }
  return <a {...props} href={BASE + to} onClick={follow} />;
}
