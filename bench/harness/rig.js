import { fork } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeCertificates } from '../../test/support/certificates.js';
import { newFolder, removeFolder } from './servers.js';

export const ADMIN_KEY = 'admin-key-for-the-benchmark';

const tenantIds = (length) => Array.from({ length }, (_, index) => `shop${index}`);

export const TENANTS = tenantIds(100);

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
  const origins = await receiver.ask('listen', { count: TENANTS.length });
  const folder = newFolder();
  let next = 0;

  /** The first of `count` numbers that no report has had. */
  function take(count) {
    next += count;
    return next - count;
  }

  /** Sends reports, and waits only for their acknowledgement. */
  function send({ url }, { count, first, tenants = TENANTS, perRequest = 1, perSecond, ...rest }) {
    // A steady rate needs connections to spare, or a stall would hold the next reports back.
    const connections = perRequest > 1 ? 8 : perSecond ? 256 : 64;
    const port = Number(new URL(url).port);
    const numbers = { first: first ?? take(count), count };
    return load.ask('send', { port, key: ADMIN_KEY, ...numbers, tenants, perRequest, connections, perSecond, ...rest });
  }

  /** Sends reports, and waits until each has reached the receiver. */
  async function deliver(contender, options) {
    const { first = take(options.count) } = options;
    const [{ receivedAt, missing }, sentAt] = await Promise.all([
      receiver.ask('receive', { first, count: options.count }),
      send(contender, { ...options, first }),
    ]);
    if (missing > 0) throw new Error(`${missing} of ${options.count} acknowledged reports were never delivered`);
    const delaysMs = receivedAt.map((at, index) => at - sentAt[index]);
    const perSecond = (options.count / (quantile(receivedAt, 1) - sentAt[0])) * 1000;
    const [p50, p99, worst] = [0.5, 0.99, 1].map((share) => quantile(delaysMs, share));
    return { first, perSecond, delaysMs, p50, p99, worst };
  }

  function stop() {
    load.stop();
    receiver.stop();
    removeFolder(folder);
  }

  /** The same rig for `count` tenants with HTTPS receivers. One that `closes` takes one request on each connection. */
  async function overHttps(count, { closes = false } = {}) {
    const { key, root, intermediate, loopback } = makeCertificates();
    const authority = join(folder, `${crypto.randomUUID()}.pem`);
    writeFileSync(authority, root);
    const tenants = tenantIds(count);
    return {
      ...rig,
      tenants,
      origins: await receiver.ask('listen', { count, closes, tls: { key, cert: loopback + intermediate } }),
      // Without the machine's OpenSSL settings, which may prefer a slower key exchange than X25519.
      env: { NODE_EXTRA_CA_CERTS: authority, OPENSSL_CONF: '/dev/null' },
      deliver: (contender, options) => deliver(contender, { tenants, ...options }),
    };
  }

  const rig = { tenants: TENANTS, origins, take, send, deliver, overHttps, stop };
  return rig;
}
