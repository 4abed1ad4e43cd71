import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** The system gives `listen(0)` and outgoing connections their ports from 32,768 up, so none of those takes one of these. */
const PORTS = [20_000, 32_768];

/**
 * A TCP port on loopback that stays free for the caller, also while its server is down. This process holds the UDP port
 * of the same number until it ends, which keeps every other caller, in any process, from picking it.
 */
export async function freePort() {
  for (;;) {
    const port = randomInt(...PORTS);
    const hold = createSocket('udp4').unref();
    try {
      await once(hold.bind(port, '127.0.0.1'), 'listening');
      const probe = createServer().listen(port, '127.0.0.1');
      await once(probe, 'listening');
      await once(probe.close(), 'close');
      return port;
    } catch (error) {
      hold.close();
      if (error.code !== 'EADDRINUSE') throw error;
    }
  }
}
