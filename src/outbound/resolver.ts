import { Resolver } from 'node:dns/promises';
import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';

/** Gives a name's addresses. */
export type Resolve = (name: string) => Promise<string[]>;

const HOSTS_FILE = '/etc/hosts';

function readHostsFile(): Map<string, string[]> {
  const hosts = new Map<string, string[]>();
  for (const line of existsSync(HOSTS_FILE) ? readFileSync(HOSTS_FILE, 'utf8').split('\n') : []) {
    const [address = '', ...names] = line.replace(/#.*/, '').trim().toLowerCase().split(/\s+/);
    if (isIP(address)) for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  return hosts;
}

/** Asks DNS directly: `dns.lookup` runs on libuv's four threads, so four stalled names would hold up all others. */
export function systemResolver(): Resolve {
  const resolver = new Resolver({ timeout: 2000, tries: 2 });
  const hosts = readHostsFile();
  return async (name) => {
    if (/(^|\.)localhost\.?$/.test(name)) return ['127.0.0.1', '::1'];
    const listed = hosts.get(name);
    if (listed) return listed;
    const answers = await Promise.allSettled([resolver.resolve4(name), resolver.resolve6(name)]);
    const addresses = answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : []));
    if (addresses.length === 0 && answers[0].status === 'rejected') throw answers[0].reason;
    return addresses;
  };
}
