import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { TestClock } from '../support/clock.js';
import { startForTest } from '../support/for-test.js';

it('stops without waiting for a client that has sent nothing', async () => {
  const arauto = await startForTest({ config: { limits: { requestSeconds: 3600 } } });
  const silent = connect(new URL(arauto.url).port, '127.0.0.1').resume();
  onTestFinished(() => silent.destroy());
  await once(silent, 'connect');
  // Connections are accepted in order, so the server has the silent one once it answers this.
  await arauto.createTenant();
  const stopped = arauto.stop();
  await expect.poll(() => silent.closed).toBe(true);
  await stopped;
});

it('closes a connection whose handshake outlasted its attempt', async () => {
  const mute = createServer();
  await once(mute.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => mute.close());
  const clock = new TestClock();
  const arauto = await startForTest({ clock });
  const tenant = await arauto.createTenant();
  await tenant.addEndpoint(`https://127.0.0.1:${mute.address().port}/hooks`, ['charge.paid']);
  const arrival = once(mute, 'connection');
  await tenant.publish('charge.paid', { id: 'ch_1', amount: 100 });
  const [socket] = await arrival;
  await once(socket, 'data');
  clock.advance(30_000);
  await arauto.idle();
  expect(await tenant.deliveries()).toMatchObject([{ lastErrorCode: 'TIMEOUT' }]);
  await arauto.stop();
  await expect.poll(() => socket.closed).toBe(true);
});
