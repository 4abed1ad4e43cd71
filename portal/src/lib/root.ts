const { pathname } = new URL(import.meta.url);

/** The server's own path as the browser sees it: empty, or the prefix that a proxy strips, such as `/arauto`. */
export const ROOT = pathname.slice(0, pathname.lastIndexOf('/portal/'));

export const isFramed = window.parent !== window;
