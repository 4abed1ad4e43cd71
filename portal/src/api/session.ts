import { createSavedStore } from '../lib/store';

export const portalToken = createSavedStore<string>('sessionStorage', 'portalToken', '');
export const adminKey = createSavedStore<string>('sessionStorage', 'adminKey', '');

/** Moves a link's token out of the address bar and the history. True if it is a new one. */
export function adoptLinkToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  history.replaceState(null, '', location.pathname + location.search);
  const isNew = token !== portalToken.get();
  portalToken.set(token);
  return isNew;
}
