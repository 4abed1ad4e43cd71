import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { ok } from '../support/arauto.js';
import { suiteServer } from '../support/merchants.js';
import { headOf, openSocket } from './raw-request.js';

const EVENTS = '/admin/v1/events';
const reportOf = (tenant, characters = 0) => ({ tenant, type: 'kyc.approved', data: { a: 'x'.repeat(characters) } });

function expectOverloaded({ status, headers, body }) {
  expect([status, headers.get('retry-after'), body.code]).toEqual([503, '1', 'OVERLOADED']);
}

describe('a slow client', () => {
  const arauto = suiteServer({ config: { limits: { requestSeconds: 2 } } });

  it('gets 408 whether it stalls before, in or after its headers', async () => {
    const stall = async (bytes) => {
      const { send, answer } = await openSocket(arauto.url);
      await send(bytes);
      return answer();
    };
    const answers = await Promise.all(['', 'POST /admin', `${headOf(EVENTS, 'Content-Length: 9')}{`].map(stall));
    for (const { status, head, body } of answers) {
      expect([status, body.code]).toEqual([408, 'REQUEST_TIMEOUT']);
      expect(head).toContain(`X-Request-Id: ${body.requestId}`);
    }
  });
});

describe('back-pressure', () => {
  const arauto = suiteServer({ config: { limits: { waitingBytes: 100_000, waitingReports: 3 } } });
  const send = (report) => arauto.admin('POST', EVENTS, report);

  /** Keeps SQLite's one writer busy until the function that it gives is called. */
  async function blockCommits() {
    const { store } = arauto.server.context;
    return new Promise((blocked) => store.write(() => new Promise((release) => blocked(release))));
  }

  /** Starts a request whose 90,000 bytes never come. */
  async function announceBody(path) {
    const { socket, send: write } = await openSocket(arauto.url);
    await write(headOf(path, 'Content-Length: 90000', 'Expect: 100-continue'));
    await once(socket, 'data');
    return socket;
  }

  it('refuses reports while too many wait, and loses none that it took', async () => {
    const { id, live } = await arauto.createTenant();
    const release = await blockCommits();
    const answers = [];
    // Those that are taken wait for their commit, so the first answer is a refusal.
    let refusal: object | undefined;
    while (!refusal) {
      answers.push(send(reportOf(id)));
      refusal = await Promise.race([...answers, live('GET', '/healthz').then(() => undefined)]);
    }
    expectOverloaded(refusal);
    release();
    const taken = (await Promise.all(answers)).filter(({ status }) => status === 202);
    expect((await ok(live('GET', '/v1/webhooks/feed?limit=500'))).data).toHaveLength(taken.length);
    await ok(send(reportOf(id)));
  });

  it('counts the bytes that are still to arrive, until their sender leaves', async () => {
    const { id } = await arauto.createTenant();
    const socket = await announceBody(EVENTS);
    const statusOfLarge = async () => (await send(reportOf(id, 20_000))).status;
    expect(await statusOfLarge()).toBe(503);
    await ok(send(reportOf(id)));
    socket.destroy();
    await expect.poll(statusOfLarge, { timeout: 60_000 }).toBe(202);
  });

  it("keeps the operator's allowance apart from the providers'", async () => {
    const { id } = await arauto.createTenant();
    const { pathname } = new URL((await ok(arauto.admin('POST', '/admin/v1/providers', { name: 'Banco' }))).url);
    await announceBody(pathname);
    const callBack = async (path) => (await arauto.admin('POST', path, '{}'.padEnd(20_000))).status;
    expect([await callBack(pathname), await callBack(`${pathname}-wrong`)]).toEqual([503, 404]);
    expect((await send(reportOf(id, 20_000))).status).toBe(202);
  });

  it('counts a chunked body by its real size', async () => {
    const { id } = await arauto.createTenant();
    const release = await blockCommits();
    const body = JSON.stringify(reportOf(id, 60_000));
    const sendChunked = async () => {
      const { send: write, answer } = await openSocket(arauto.url);
      await write(`${headOf(EVENTS, 'Transfer-Encoding: chunked')}${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`);
      return (await answer()).status;
    };
    const statuses = [sendChunked(), sendChunked()];
    expect(await Promise.race(statuses)).toBe(503);
    release();
    expect((await Promise.all(statuses)).sort()).toEqual([202, 503]);
  });
});
