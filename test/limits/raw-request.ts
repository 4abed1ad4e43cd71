import { once } from 'node:events';
import { connect } from 'node:net';
import { onTestFinished } from 'vitest';
import { ADMIN_KEY } from '../support/arauto.js';

/** A socket to the server. `answer()` reads until it closes, and gives `{ status, head, body }`. */
export async function openSocket(url) {
  const socket = connect(new URL(url).port, '127.0.0.1');
  onTestFinished(() => socket.destroy());
  await once(socket, 'connect');
  async function answer() {
    const [head, body] = Buffer.concat(await socket.toArray())
      .toString()
      .split('\r\n\r\n');
    return { status: Number(head.split(' ')[1]), head, body: JSON.parse(body) };
  }
  const send = (bytes) =>
    new Promise((resolve, reject) => socket.write(bytes, (error) => (error ? reject(error) : resolve())));
  return { socket, send, answer };
}

export const headOf = (path, ...headers) =>
  [`POST ${path} HTTP/1.1`, `Authorization: Bearer ${ADMIN_KEY}`, 'Connection: close', ...headers, '\r\n'].join('\r\n');
