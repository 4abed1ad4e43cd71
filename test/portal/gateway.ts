import { afterAll, beforeAll } from 'vitest';
import { startArauto } from '../support/arauto.js';
import { eventually } from './browser.js';

const brands = {
  // One long wait, so that a failed delivery stays failed until the test acts.
  acme: { dialect: 'moonip', name: 'Acme', color: '#ffd400', retryDelaysSeconds: [3600] },
  hasty: { dialect: 'moneyfly', name: 'Moneyfly', retryDelaysSeconds: [] },
};

/** A server for one suite, and the operator's side of each test. */
export function useGateway(config = {}) {
  const gateway = {
    arauto: undefined,

    async call(method, path, body, tenant) {
      const response = await fetch(gateway.arauto.url + path, {
        method,
        body: typeof body === 'string' ? body : JSON.stringify(body),
        headers: {
          authorization: `Bearer ${gateway.arauto.adminKey}`,
          ...(body && { 'content-type': 'application/json' }),
          ...(tenant && { 'x-arauto-tenant': tenant }),
        },
      });
      if (!response.ok) throw new Error(`${method} ${path}: ${await response.text()}`);
      return response.json();
    },

    async merchant({ brand = 'acme', name = 'Loja Exemplo' } = {}) {
      const { id } = await gateway.call('POST', '/admin/v1/tenants', { name, brand });
      const admin = (method, path, body) => gateway.call(method, `/admin/v1/tenants/${id}${path}`, body);
      const api = (method, path, body) => gateway.call(method, `/v1/webhooks${path}`, body, id);
      return {
        id,
        admin,
        api,
        /** A portal link that opens on `page`. */
        link: async (page = '', options = {}) =>
          (await admin('POST', '/portal-links', options)).url.replace('#', `${page}#`),
        addEndpoint: (url, events = ['charge.paid'], rest = {}) =>
          admin('POST', '/endpoints', { url, events, ...rest }),
        pay: (...orders) =>
          gateway.call('POST', '/admin/v1/events/batch', {
            events: orders.map((order) => ({
              tenant: id,
              type: 'charge.paid',
              data: { id: `ch_${order}`, amount: 123_456, external_id: order },
            })),
          }),
        reach: (stats) => eventually(() => api('GET', '/stats')).toMatchObject(stats),
      };
    },
  };
  beforeAll(async () => {
    gateway.arauto = await startArauto({ database: 'sqlite', config: { brands, ...config } });
  });
  afterAll(() => gateway.arauto?.stop());
  return gateway;
}
