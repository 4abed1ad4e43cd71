import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/**
 * A loopback proxy in front of a PostgreSQL that can go silent, as a broken network does: nothing passes, and neither
 * side hears of the other's end. A connection that has gone silent stays so for good.
 */
export async function startProxy(databaseUrl) {
  const target = new URL(databaseUrl);
  const links = new Set();
  let isCut = false;
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    const upstream = connect({ port: target.port, host: target.hostname, noDelay: true });
    const link = { sockets: [client, upstream], silent: isCut, listens: false, abandoned: false };
    links.add(link);
    client.on('data', (bytes) => {
      link.listens ||= bytes.includes('LISTEN ');
    });
    client.on('end', () => {
      link.abandoned = true;
    });
    for (const [from, to] of [link.sockets, link.sockets.toReversed()]) {
      from.on('data', (bytes) => link.silent || to.write(bytes));
      for (const event of ['end', 'error']) from.on(event, () => link.silent || to.end());
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const silence = (which) => {
    for (const link of links) link.silent ||= which(link);
  };
  return {
    url: Object.assign(new URL(databaseUrl), { port: server.address().port }).href,
    /** Silences every connection, and the new ones too until `mend`. */
    cut() {
      isCut = true;
      silence(() => true);
    },
    mend() {
      isCut = false;
    },
    silenceListeners: () => silence(({ listens }) => listens),
    /** How many connections have asked to LISTEN, and are still open at the client's end. */
    countListeners: () => [...links].filter(({ listens, abandoned }) => listens && !abandoned).length,
    close() {
      server.close();
      for (const { sockets } of links) for (const socket of sockets) socket.destroy();
    },
  };
}
