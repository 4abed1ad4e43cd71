import { fork } from 'node:child_process';

export const ADMIN_KEY = 'admin-key-for-the-benchmark';
export const TENANTS = Array.from({ length: 100 }, (_, index) => `shop${index}`);

/** Starts one of the harness's processes, and gives a function that asks it something. */
function startProcess(file) {
  const child = fork(new URL(file, import.meta.url), { serialization: 'advanced', execArgv: [] });
  const waiting = new Map();
  let lastId = 0;
  child.on('message', ({ id, answer }) => waiting.get(id).resolve(answer));
  child.on('exit', () => {
    for (const { reject } of waiting.values()) reject(new Error(`${file} ended`));
  });
  const ask = (name, argument) =>
    new Promise((resolve, reject) => {
      waiting.set(++lastId, { resolve, reject });
      child.send({ id: lastId, name, argument });
    });
  return { ask, stop: () => child.kill() };
}

export const quantile = (values, share) => Float64Array.from(values).sort()[Math.ceil(values.length * share) - 1];

export const median = (values) => quantile(values, 0.5);

/** The load generator and the receiver. */
export async function startRig() {
  const [load, receiver] = [startProcess('./load.js'), startProcess('./receiver.js')];
  const origins = await receiver.ask('listen', TENANTS.length);
  let next = 0;

  /** Sends reports, and waits only for their acknowledgement. */
  function send({ url }, { count, tenants = TENANTS, perRequest = 1, perSecond }) {
    const connections = perRequest === 1 ? 256 : 8;
    next += count;
    return load.ask('send', {
      port: Number(new URL(url).port),
      key: ADMIN_KEY,
      first: next - count,
      count,
      tenants,
      perRequest,
      connections,
      perSecond,
    });
  }

  /** Sends reports, and waits until each has reached the receiver. */
  async function deliver(contender, options) {
    const first = next;
    const [{ receivedAt, missing }, sentAt] = await Promise.all([
      receiver.ask('receive', { first, count: options.count }),
      send(contender, options),
    ]);
    if (missing > 0) throw new Error(`${missing} of ${options.count} acknowledged reports were never delivered`);
    const delaysMs = receivedAt.map((at, index) => at - sentAt[index]);
    const perSecond = (options.count / (quantile(receivedAt, 1) - sentAt[0])) * 1000;
    return { first, perSecond, p50: median(delaysMs), p99: quantile(delaysMs, 0.99) };
  }

  function stop() {
    load.stop();
    receiver.stop();
  }

  return { origins, send, deliver, stop };
}
