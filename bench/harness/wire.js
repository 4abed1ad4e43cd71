// Just enough HTTP/1.1 for the load generator and the receiver, which must leave the processor to the contenders.

/** Milliseconds on a clock that all processes of a machine share. */
export const now = () => Number(process.hrtime.bigint()) / 1e6;

/** Calls back with each message of a socket. Every message here has a Content-Length. */
export function onMessages(socket, callback) {
  let text = '';
  socket.setNoDelay(true).setEncoding('latin1');
  socket.on('data', (chunk) => {
    text += chunk;
    for (;;) {
      const headEnd = text.indexOf('\r\n\r\n') + 4;
      if (headEnd < 4) return;
      const end = headEnd + Number(/content-length: (\d+)/i.exec(text)[1]);
      if (text.length < end) return;
      const message = text.slice(0, end);
      text = text.slice(end);
      callback(message);
    }
  });
}

/** Answers the parent's questions, each of which names one of `handlers`. */
export function serveParent(handlers) {
  process.on('message', async ({ id, name, argument }) => process.send({ id, answer: await handlers[name](argument) }));
  process.on('disconnect', () => process.exit());
}

/** How many milliseconds the work takes. */
export async function timed(work) {
  const startedAt = now();
  await work();
  return now() - startedAt;
}
