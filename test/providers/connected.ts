import { clientOf, ok } from '../support/arauto.js';
import { SENDERS } from './samples.js';

/** A provider of this kind with a secret, and a client that sends as that provider would. */
export async function connect(arauto, kind, fields = {}) {
  const sender = SENDERS[kind]();
  const settings = { name: 'Banco Exemplo', kind, secret: sender.secret, ...fields };
  const provider = await ok(arauto.admin('POST', '/admin/v1/providers', settings));
  const call = clientOf(provider.url);
  const post = (body, suffix = '', headers = {}) => {
    const bytes = Buffer.isBuffer(body) ? body : Buffer.from(JSON.stringify(body));
    return call('POST', suffix, bytes, { ...sender.headersFor(bytes), ...headers });
  };
  const read = async (path) => (await ok(arauto.admin('GET', `/admin/v1/${path}`))).data;
  return {
    ...provider,
    ...sender,
    path: `/admin/v1/providers/${provider.id}`,
    call,
    post,
    send: (...args) => ok(post(...args)),
    listed: async () => (await read('providers')).find(({ id }) => id === provider.id),
    pix: () => read(`providers/${provider.id}/pix`),
    kept: (status = '') => read(`callbacks?provider=${provider.id}&status=${status}`),
    /** The data of the `operator` tenant's events of a type that are about this provider. */
    async alerts(type) {
      const events = [];
      for (let after = ''; ; ) {
        const path = `/v1/webhooks/feed?limit=100&after=${after}`;
        const page = await ok(arauto.admin('GET', path, undefined, { 'x-arauto-tenant': 'operator' }));
        if (page.data.length === 0) return events.filter((data) => data.provider === provider.id);
        events.push(...page.data.filter((event) => event.type === type).map(({ payload }) => payload.data));
        after = page.nextCursor;
      }
    },
  };
}

/** A value whose sample ids are made its own, since a txid or an end-to-end id belongs to the whole installation. */
export function madeUnique(value) {
  const mark = crypto.randomUUID().slice(0, 7);
  return JSON.parse(JSON.stringify(value).replace(/Exemplo(?=\d{4}")|aa11bb2/g, mark));
}
