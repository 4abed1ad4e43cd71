import { afterAll, beforeAll } from 'vitest';
import { ok, startArauto } from '../support/arauto.js';

const brands = {
  // One long wait, so that a failed delivery stays failed until the test acts.
  acme: { dialect: 'moonip', name: 'Acme', color: '#ffd400', retryDelaysSeconds: [3600] },
  hasty: { dialect: 'moneyfly', name: 'Moneyfly', retryDelaysSeconds: [] },
};

/** A server for one suite. Its merchants are the harness's tenants, with portal links and paid orders. */
export function useGateway() {
  const gateway = {
    arauto: undefined,

    async merchant(fields = {}) {
      const tenant = await gateway.arauto.createTenant(fields);
      const admin = (method, path, body) =>
        ok(gateway.arauto.admin(method, `/admin/v1/tenants/${tenant.id}${path}`, body));
      return {
        ...tenant,
        admin,
        /** A portal link that opens on `page`. */
        link: async (page = '', options = {}) =>
          (await admin('POST', '/portal-links', options)).url.replace('#', `${page}#`),
        /** Unlike a merchant's own call, this takes retired names and moves no delivery. */
        importEndpoint: (url, events = ['charge.paid'], rest = {}) =>
          admin('POST', '/endpoints', { url, events, ...rest }),
        endpoints: async () => (await ok(tenant.live('GET', '/v1/webhooks/endpoints'))).data,
        /** Resolves once each delivery has had its attempt. */
        async pay(...orders) {
          await Promise.all(
            orders.map((order) =>
              tenant.publish('charge.paid', { id: `ch_${order}`, amount: 123_456, external_id: order }),
            ),
          );
          await gateway.arauto.idle();
        },
      };
    },
  };
  beforeAll(async () => {
    gateway.arauto = await startArauto({ config: { brands, defaultBrand: 'acme' } });
  });
  afterAll(() => gateway.arauto?.stop());
  return gateway;
}
