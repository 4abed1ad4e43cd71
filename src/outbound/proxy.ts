import { request } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { codeOf, messageOf, SetupError } from '../core/errors.js';
import { ownFault, SendFailure } from './failures.js';
import { parseTarget, type Target } from './target.js';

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

/** A proxy that we cannot reach or trust is the operator's fault, and must cost no merchant an attempt. */
const unreachableProxy = (error: unknown): SendFailure =>
  ownFault(`its egress proxy cannot be reached: ${codeOf(error) || messageOf(error)}`);

/** Sends one CONNECT, and gives the status of its answer, or 0 if the proxy hung up. */
function askProxy({ authorization }: Target, socket: Socket, authority: string): Promise<number> {
  const headers = { Host: authority, ...(authorization && { 'Proxy-Authorization': authorization }) };
  return new Promise((resolve, reject) => {
    request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket })
      .on('connect', ({ statusCode = 0 }) => resolve(statusCode))
      // Many proxies hang up when they cannot reach the target.
      .on('error', (error) => (codeOf(error) === 'ECONNRESET' ? resolve(0) : reject(unreachableProxy(error))))
      .end();
  });
}

/** Asks the proxy for addresses that the guard has checked, never for a name, which it could resolve to another. */
export async function openTunnel(
  proxy: Target,
  addresses: string[],
  port: number,
  connectToProxy: () => Promise<Socket>,
): Promise<Socket> {
  let refusal = '';
  for (const address of addresses) {
    const socket = await connectToProxy().catch((error) => {
      throw unreachableProxy(error);
    });
    const status = await askProxy(proxy, socket, `${isIPv6(address) ? `[${address}]` : address}:${port}`);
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
