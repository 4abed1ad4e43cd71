import type { Server as HttpServer } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { Context } from '../context.js';
import { codeOf, messageOf, SetupError } from '../core/errors.js';
import { SECOND_MS } from '../core/time.js';
import { type AppOptions, createApp } from './app.js';

interface Address {
  host: string;
  port: number;
  /** The flag that set the port, for an error message. */
  flag: string;
}

/** One open port. */
export interface Listener {
  url: string;
  /** Takes no more requests, and waits for those in flight. */
  close(): Promise<void>;
}

function listenFailure(error: unknown, { host, port, flag }: Address): never {
  const reason =
    codeOf(error) === 'EADDRINUSE' ? `another program uses that port. Pass another ${flag}.` : messageOf(error);
  throw new SetupError(`Cannot listen on ${host}:${port}: ${reason}`);
}

/** Gives a function that closes the connections that carry no request. Node counts one that has sent nothing as busy. */
function idleCloserOf(server: HttpServer): () => void {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });
  return () => {
    server.closeIdleConnections();
    for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
  };
}

/** 0.0.0.0 and :: mean every address to a server, and nothing to a browser. */
export const linkBase = (url: string): string =>
  url.replace('//0.0.0.0:', '//127.0.0.1:').replace('//[::]:', '//[::1]:');

export async function listen(context: Context, address: Address, options: AppOptions): Promise<Listener> {
  const { host, port } = address;
  const app = await createApp(context, options);
  const closeIdle = idleCloserOf(app.server);
  await app.listen({ host, port, backlog: 4096 }).catch((error) => listenFailure(error, address));
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(app.server.address() as AddressInfo).port}`,
    async close() {
      // Node stops timing slow clients out once it closes, so closing needs a deadline of its own.
      const deadlineMs = context.config.limits.requestSeconds * SECOND_MS;
      const cutOff = setTimeout(() => app.server.closeAllConnections(), deadlineMs);
      const sweep = setInterval(closeIdle, 100);
      await app.close();
      clearTimeout(cutOff);
      clearInterval(sweep);
    },
  };
}
