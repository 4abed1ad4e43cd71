import { once } from 'node:events';
import { connect, isIP, type Socket } from 'node:net';
import type { Clock } from '../core/clock.js';
import { codeOf } from '../core/errors.js';
import { isOwnFault, SendFailure } from './failures.js';
import type { TargetGuard } from './guard.js';
import { openTunnel } from './proxy.js';
import type { Resolve } from './resolver.js';
import type { Target } from './target.js';
import { TlsClient } from './tls.js';

/** Is told of each socket as it is made, so that it can be destroyed at the request's deadline. */
type Watch = <S extends Socket>(socket: S) => S;

export interface ConnectorOptions {
  guard: TargetGuard;
  resolve: Resolve;
  clock: Clock;
  /** Trusted certificates, in place of Node's own. */
  ca?: string;
  /** The HTTP proxy that every connection goes through. */
  proxy?: Target;
}

/** Node 20 moves on to a name's next address after 250 ms, which a distant server cannot meet. */
const ADDRESS_TIMEOUT_MS = 2500;

const notAllowed = (host: string) =>
  new SendFailure('TARGET_NOT_ALLOWED', `${host} is not at a public address, so nothing was sent to it.`);

/** Tries the addresses in turn. Nothing is looked up again, so a name cannot change between its check and its use. */
function connectToAny(name: string, addresses: string[], port: number): Socket {
  if (addresses.length === 1) return connect({ host: addresses[0], port, noDelay: true });
  const choices = addresses.map((address) => ({ address, family: isIP(address) }));
  return connect({
    host: name,
    port,
    noDelay: true,
    lookup: (_name, _options, callback) => process.nextTick(callback, null, choices),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT_MS,
  });
}

/** Opens connections, only to addresses that the guard has just allowed. */
export class Connector {
  private readonly tls: TlsClient;

  constructor(private readonly options: ConnectorOptions) {
    this.tls = new TlsClient(options.clock, options.ca);
  }

  async open(target: Target, watch: Watch): Promise<Socket> {
    const { guard, proxy } = this.options;
    // Settings may have tightened since the URL was saved.
    if (!target.secure && guard.httpsOnly)
      throw new SendFailure('TARGET_NOT_ALLOWED', 'Only https:// URLs are allowed.');
    const { host, port } = target;
    const addresses = await this.allowedAddresses(host);
    if (!proxy) return this.ready(connectToAny(host, addresses, port), target, watch);
    // The proxy is the operator's own, so the guard does not judge its address.
    const connectToProxy = () =>
      this.ready(connect({ host: proxy.host, port: proxy.port, noDelay: true }), proxy, watch);
    return this.ready(await openTunnel(proxy, addresses, port, connectToProxy), target, watch);
  }

  /** Waits until the socket has connected, and has finished its TLS handshake if the target takes one. */
  private async ready(plain: Socket, target: Target, watch: Watch): Promise<Socket> {
    watch(plain);
    if (plain.connecting) await once(plain, 'connect');
    if (!target.secure) return plain;
    const secure = watch(this.tls.start(plain, target));
    await once(secure, 'secureConnect');
    return secure;
  }

  /** IPv4 first, since a shop's IPv6 address is the one more often dead. */
  private async allowedAddresses(host: string): Promise<string[]> {
    const addresses = isIP(host) ? [host] : await this.resolve(host);
    const allowed = addresses.filter((address) => this.options.guard.allowsAddress(address));
    if (allowed.length === 0) throw notAllowed(host);
    return allowed.sort((a, b) => isIP(a) - isIP(b));
  }

  private async resolve(name: string): Promise<string[]> {
    const addresses = await this.options.resolve(name).catch((error) => {
      if (isOwnFault(error)) throw error;
      throw new SendFailure(
        'DNS_FAILURE',
        `The name ${name} could not be resolved (${codeOf(error) || 'no answer'}). Check its DNS records.`,
      );
    });
    if (addresses.length === 0)
      throw new SendFailure('DNS_FAILURE', `The name ${name} has no address. Check its DNS records.`);
    return addresses;
  }
}
