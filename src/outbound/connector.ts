import { isIP, type LookupFunction, type Socket } from 'node:net';
import { buildConnector } from 'undici';
import { codeOf } from '../core/errors.js';
import { SendFailure } from './failures.js';
import type { TargetGuard } from './guard.js';
import type { Resolve } from './resolver.js';

export interface ConnectorOptions {
  guard: TargetGuard;
  resolve: Resolve;
  /** Trusted certificates, in place of Node's own. */
  ca?: string;
}

/** Node 20 moves on to a name's next address after 250 ms, which a distant server cannot meet. */
const ADDRESS_TIMEOUT_MS = 2500;
const CONNECT_TIMEOUT_MS = 30_000;

const errorsOfUsedSockets = new WeakSet<Error>();

/** Whether the error broke a connection that had already carried an answer, as a keep-alive race does. */
export const brokeUsedSocket = (error: Error): boolean => errorsOfUsedSockets.has(error);

const notAllowed = (host: string) =>
  new SendFailure('TARGET_NOT_ALLOWED', `${host} is not at a public address, so nothing was sent to it.`);

async function allowedAddresses(name: string, { guard, resolve }: ConnectorOptions) {
  const addresses = await resolve(name).catch((error) => {
    throw new SendFailure(
      'DNS_FAILURE',
      `The name ${name} could not be resolved (${codeOf(error) || 'no answer'}). Check its DNS records.`,
    );
  });
  if (addresses.length === 0)
    throw new SendFailure('DNS_FAILURE', `The name ${name} has no address. Check its DNS records.`);
  const allowed = addresses.filter((address) => guard.allowsAddress(address));
  if (allowed.length === 0) throw notAllowed(name);
  return allowed.map((address) => ({ address, family: isIP(address) })).sort((a, b) => a.family - b.family);
}

/**
 * Connects only to addresses that the guard has just allowed, so a name cannot change between the check and the use.
 * A socket is in `connecting` until undici gets it, because undici cannot close it before that.
 */
export function guardedConnector(options: ConnectorOptions, connecting: Set<Socket>): buildConnector.connector {
  const lookup: LookupFunction = (name, _options, callback) => {
    allowedAddresses(name, options).then(
      (addresses) => callback(null, addresses),
      (error) => callback(error, []),
    );
  };
  const connect = buildConnector({
    lookup,
    ca: options.ca,
    timeout: CONNECT_TIMEOUT_MS,
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT_MS,
  });
  return (target, callback) => {
    const { hostname, protocol } = target;
    // Settings may have tightened since the URL was saved.
    if (protocol === 'http:' && options.guard.httpsOnly) {
      return queueMicrotask(() =>
        callback(new SendFailure('TARGET_NOT_ALLOWED', 'Only https:// URLs are allowed.'), null),
      );
    }
    if (isIP(hostname) && !options.guard.allowsAddress(hostname))
      return queueMicrotask(() => callback(notAllowed(hostname), null));
    // undici's types leave out that it returns the socket.
    const opening = connect(target, (...result) => {
      connecting.delete(opening);
      const [, socket] = result;
      socket?.prependListener('error', (error) => socket.bytesRead > 0 && errorsOfUsedSockets.add(error));
      callback(...result);
    }) as unknown as Socket;
    connecting.add(opening);
  };
}
