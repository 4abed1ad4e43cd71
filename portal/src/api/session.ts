import { randomId } from '../lib/random';
import { isFramed } from '../lib/root';
import { createSavedStore } from '../lib/store';

const HANDOVER_WAIT_MS = 200;

/** Frames in one tab share its sessionStorage. Each has its own history entry, which outlives a reload and names it. */
function frameSuffix(): string {
  if (!isFramed) return '';
  if (!history.state?.frame) history.replaceState({ frame: randomId() }, '');
  return `.${history.state.frame}`;
}

export const portalToken = createSavedStore<string>('sessionStorage', `portalToken${frameSuffix()}`, '');
export const adminKey = createSavedStore<string>('sessionStorage', 'adminKey', '');

/** Moves a link's token out of the address bar and the history. True if it is a new one. */
export function adoptLinkToken(): boolean {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return false;
  history.replaceState(history.state, '', location.pathname + location.search);
  const isNew = token !== portalToken.get();
  portalToken.set(token);
  return isNew;
}

// A new tab starts with an empty sessionStorage. It asks the other tabs for a session, and only the one whose link
// opened it answers, so that two tenants' tabs cannot be mixed up.

interface Handover {
  url: string;
  credential?: string;
}

const credentialFor = (url: string): typeof adminKey => (/\/portal\/console\b/.test(url) ? adminKey : portalToken);
const tabs = new BroadcastChannel('arauto.session');
let offeredUrl = '';

/** Lets the tab that this link opens share the session. */
export function offerSession(link: HTMLAnchorElement, { opensNow }: { opensNow: boolean }): void {
  const { href } = link;
  offeredUrl = href;
  // Browsers keep a third-party frame off the channel, so there the link carries the token for this one click.
  if (!isFramed || !opensNow || credentialFor(href) !== portalToken) return;
  link.hash = `token=${portalToken.get()}`;
  setTimeout(() => link.setAttribute('href', href));
}

/** Resolves once this tab has a session, or no other tab seems to offer one. A late answer still counts. */
export function findSession(): Promise<void> {
  const url = location.href;
  const own = credentialFor(url);
  return new Promise((resolve) => {
    tabs.onmessage = ({ data }: MessageEvent<Handover>) => {
      if (!data.credential && data.url === offeredUrl) {
        offeredUrl = '';
        tabs.postMessage({ url: data.url, credential: credentialFor(data.url).get() } satisfies Handover);
      } else if (data.credential && data.url === url && !own.get()) {
        own.set(data.credential);
        resolve();
      }
    };
    if (own.get()) return resolve();
    tabs.postMessage({ url } satisfies Handover);
    setTimeout(resolve, HANDOVER_WAIT_MS);
  });
}
