import type { RecordWithTtl } from 'node:dns';
import { Resolver } from 'node:dns/promises';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { devNull } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Clock } from '../core/clock.js';
import { codeOf } from '../core/errors.js';

/** Gives a name's addresses. */
export type Resolve = (name: string) => Promise<string[]>;

const HOSTS_FILE = '/etc/hosts';
const QUERY_TIMEOUT_MS = 2000;
/** How long the IPv4 addresses wait for the IPv6 ones, as RFC 8305 advises. Some name servers never answer for those. */
const IPV6_GRACE_MS = 50;
const MAX_CACHED_NAMES = 20_000;
const MAX_ADDRESSES_OF_FAMILY = 8;
const MAX_TTL_SECONDS = 3600;
/** These are answers: another name server would say the same. */
const NO_SUCH_RECORD = new Set(['ENOTFOUND', 'ENODATA', 'EBADNAME']);

function readHostsFile(): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const line of existsSync(HOSTS_FILE) ? readFileSync(HOSTS_FILE, 'utf8').split('\n') : []) {
    const [address = '', ...names] = line.replace(/#.*/, '').trim().toLowerCase().split(/\s+/);
    if (isIP(address)) for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  return hosts;
}

/** Asks each name server in turn until one answers, since c-ares stops at the first that reports a failure of its own. */
async function query(servers: Resolver[], name: string, family: 'resolve4' | 'resolve6'): Promise<RecordWithTtl[]> {
  let failure: unknown;
  // The second round makes up for a lost packet.
  for (const server of [...servers, ...servers]) {
    try {
      return (await server[family](name, { ttl: true })).slice(0, MAX_ADDRESSES_OF_FAMILY);
    } catch (error) {
      if (NO_SUCH_RECORD.has(codeOf(error))) throw error;
      // c-ares also reports this when it cannot open a socket. Opening a file then throws the real cause, such as EMFILE.
      if (codeOf(error) === 'ECONNREFUSED') closeSync(openSync(devNull, 'r'));
      failure = error;
    }
  }
  throw failure;
}

function clientOf(nameServer: string): Resolver {
  const resolver = new Resolver({ timeout: QUERY_TIMEOUT_MS, tries: 1 });
  resolver.setServers([nameServer]);
  return resolver;
}

/** Asks DNS directly: `dns.lookup` runs on libuv's four threads, so four stalled names would hold up all others. */
export function systemResolver(clock: Clock, nameServers: string[] = new Resolver().getServers()): Resolve {
  const servers = nameServers.map(clientOf);
  const hosts = readHostsFile();
  const running = new Map<string, Promise<string[]>>();
  const cache = new LRUCache<string, string[]>({
    max: MAX_CACHED_NAMES,
    ttlResolution: 0,
    perf: { now: () => clock.monotonic() },
  });

  function remember(name: string, records: RecordWithTtl[], start: number): string[] {
    const addresses = records.map(({ address }) => address);
    const ttl = Math.min(MAX_TTL_SECONDS, ...records.map((record) => record.ttl)) * 1000;
    if (ttl > 0 && addresses.length > 0) cache.set(name, addresses, { ttl, start });
    return addresses;
  }

  async function lookUp(name: string): Promise<string[]> {
    const start = clock.monotonic();
    const askingIpv4 = query(servers, name, 'resolve4');
    const askingIpv6 = query(servers, name, 'resolve6').catch(() => []);
    const ipv4 = await askingIpv4.catch(() => []);
    if (ipv4.length === 0) {
      const ipv6 = await askingIpv6;
      // With no address at all, the error of the first query tells why.
      return remember(name, ipv6.length > 0 ? ipv6 : await askingIpv4, start);
    }
    const ipv4Only = remember(name, ipv4, start);
    const both = askingIpv6.then((ipv6) => (ipv6.length > 0 ? remember(name, [...ipv4, ...ipv6], start) : ipv4Only));
    return Promise.race([both, sleep(IPV6_GRACE_MS, ipv4Only)]);
  }

  return async (name) => {
    if (/(^|\.)localhost\.?$/.test(name)) return ['127.0.0.1', '::1'];
    const known = hosts.get(name) ?? running.get(name) ?? cache.get(name);
    if (known) return known;
    const lookup = lookUp(name).finally(() => running.delete(name));
    running.set(name, lookup);
    return lookup;
  };
}
