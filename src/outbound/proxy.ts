import { request } from 'node:http';
import { connect, isIP, isIPv6, type Socket } from 'node:net';
import { connect as connectSecurely } from 'node:tls';
import { codeOf, messageOf, SetupError } from '../core/errors.js';
import { ownFault, SendFailure } from './failures.js';
import { parseTarget, type Target } from './target.js';

/** Is told of each socket as it is made, so that it can be destroyed at the request's deadline. */
export type Watch = <S extends Socket>(socket: S) => S;

export function parseProxy(typed: string): Target {
  const text = typed.trim();
  const url = URL.parse(text.includes('://') ? text : `http://${text}`);
  // The text is not repeated, because it may hold a password.
  if (!url || !/^https?:$/.test(url.protocol) || url.pathname !== '/' || url.search || url.hash) {
    throw new SetupError(
      '--egress-proxy takes the URL of an HTTP proxy, such as http://user:password@proxy.internal:3128. Percent-encode a password with / ? or #.',
    );
  }
  return parseTarget(url.href);
}

/** Sends one CONNECT. The proxy is the operator's own, so the guard does not judge its address. */
function askProxy(proxy: Target, authority: string, watch: Watch): Promise<[status: number, socket: Socket]> {
  const { host, port, secure, authorization } = proxy;
  const servername = isIP(host) ? undefined : host;
  const socket = watch(secure ? connectSecurely({ host, port, servername }) : connect({ host, port })).setNoDelay();
  const headers = { Host: authority, ...(authorization && { 'Proxy-Authorization': authorization }) };
  return new Promise((resolve, reject) => {
    request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket })
      .on('connect', ({ statusCode = 0 }) => resolve([statusCode, socket]))
      .on('error', (error) => {
        // Many proxies hang up when they cannot reach the target. One that we cannot reach is the operator's fault.
        if (codeOf(error) === 'ECONNRESET') resolve([0, socket]);
        else reject(ownFault(`its egress proxy cannot be reached: ${codeOf(error) || messageOf(error)}`));
      })
      .end();
  });
}

/** Asks the proxy for addresses that the guard has checked, never for a name, which it could resolve to another. */
export async function openTunnel(proxy: Target, addresses: string[], port: number, watch: Watch): Promise<Socket> {
  let refusal = '';
  for (const address of addresses) {
    const [status, socket] = await askProxy(proxy, `${isIPv6(address) ? `[${address}]` : address}:${port}`, watch);
    if (status >= 200 && status < 300) return socket;
    socket.destroy();
    if (status === 407) throw ownFault('its egress proxy refused its credentials: HTTP 407');
    refusal = status ? `HTTP ${status}` : 'it hung up';
  }
  throw new SendFailure(
    'PROXY_FAILURE',
    `The sender's proxy could not connect to the server (${refusal}). Check that the server is running, and that its firewall lets the proxy in.`,
  );
}
