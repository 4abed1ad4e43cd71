import type { Keyring } from './keyring.js';

// A payment's `webhook_url` is stored in its state and in its deliveries. Its user name and password are replaced by
// their encrypted form, so the stored text is still a URL with the same origin, and `withoutPassword` still hides them.

const MARK = 'sealed~';
const CREDENTIALS = /^([a-z]+:\/\/)([^/?#]*)@/i;

/** The URL as it is stored. A user name without a password is a token, and is encrypted too. */
export function sealUrl(keyring: Keyring, url: string): string {
  return url.replace(CREDENTIALS, (_all, scheme: string, credentials: string) => {
    const user = /^([^:]*):./.exec(credentials)?.[1];
    return `${scheme}${user === undefined ? '' : `${user}:`}${MARK}${encodeURIComponent(keyring.seal(credentials))}@`;
  });
}

const sealedPartOf = (url: string): string | undefined =>
  new RegExp(`(?:^|:)${MARK}([0-9a-f]{8}\\.[\\w%]+)$`).exec(CREDENTIALS.exec(url)?.[2] ?? '')?.[1];

export function openUrl(keyring: Keyring, stored: string): string {
  const sealed = sealedPartOf(stored);
  if (sealed === undefined) return stored;
  const credentials = keyring.open<string>(decodeURIComponent(sealed));
  return stored.replace(CREDENTIALS, (_all, scheme: string) => `${scheme}${credentials}@`);
}

/** The stored URL, sealed with the newest key. It may have been sealed with an older one, or not at all. */
export const resealUrl = (keyring: Keyring, stored: string): string =>
  sealedPartOf(stored)?.startsWith(keyring.newestId) ? stored : sealUrl(keyring, openUrl(keyring, stored));
