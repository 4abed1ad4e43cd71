import { once } from 'node:events';
import { createServer } from 'node:https';
import { expect, it, onTestFinished } from 'vitest';
import { makeCertificates } from '../support/certificates.js';
import { merchantAt, suiteServer } from '../support/merchants.js';
import { describeWith } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

describeWith({ openssl: 'apt-get install openssl' }, 'HTTPS', () => {
  let pem: ReturnType<typeof makeCertificates>;
  const arauto = suiteServer(() => {
    pem = makeCertificates();
    return { ca: pem.root, allowHttp: false, resolve: async () => ['127.0.0.1'] };
  });

  async function deliverTo(port) {
    const merchant = await merchantAt(arauto, `https://shop.example:${port}/hooks`);
    await merchant.pay();
    return merchant.lastDelivery();
  }

  async function deliverWith(cert, answer = (response) => response.end()) {
    const names = [];
    const server = createServer({ key: pem.key, cert }, (request, response) => {
      names.push(request.socket.servername);
      answer(response);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    return { ...(await deliverTo(server.address().port)), names };
  }

  it('delivers to a full chain, and names the host in the handshake', async () => {
    expect(await deliverWith(pem.leaf + pem.intermediate)).toMatchObject({
      status: 'DELIVERED',
      names: ['shop.example'],
    });
  });

  it('does not post twice when a new connection breaks', async () => {
    const delivery = await deliverWith(pem.leaf + pem.intermediate, (response) => response.socket.destroy());
    expect(delivery).toMatchObject({ lastErrorCode: 'CONNECTION_BROKEN', names: ['shop.example'] });
  });

  it.each([
    ['leaf', 'TLS_INCOMPLETE_CHAIN', /intermediate.*Serve the full chain/],
    ['expired', 'TLS_EXPIRED', /expired\. Renew/],
    ['otherHost', 'TLS_WRONG_HOST', /another host name\. Get one/],
    ['privateChain', 'TLS_UNTRUSTED', /unknown authority/],
    ['selfSigned', 'TLS_UNTRUSTED', /self-signed.*Use one/],
  ])('sends nothing to the certificate "%s", and says what to do', async (name, lastErrorCode, advice) => {
    const lastError = expect.stringMatching(advice);
    expect(await deliverWith(pem[name])).toMatchObject({ status: 'FAILED', lastErrorCode, lastError, names: [] });
  });

  it('says so when the port serves plain HTTP', async () => {
    const { port } = new URL((await startReceiver()).url);
    expect(await deliverTo(port)).toMatchObject({ lastErrorCode: 'TLS_FAILURE' });
  });
});
