import { afterAll, beforeAll } from 'vitest';
import { clientOf, ok, startArauto } from '../support/arauto.js';
import { click, open } from './browser.js';

const brands = {
  // One long wait, so that a failed delivery stays failed until the test acts.
  acme: { dialect: 'moonip', name: 'Acme', color: '#ffd400', retryDelaysSeconds: [3600] },
  hasty: { dialect: 'moneyfly', name: 'Moneyfly', retryDelaysSeconds: [] },
};

/**
 * A server for one suite. Its merchants are the harness's tenants, with portal links and paid orders. `options` go to
 * `startArauto`, and may be a function, which runs when the suite starts.
 */
export function useGateway(options = {}) {
  const gateway = {
    arauto: undefined,
    admin: (method, path, body) => ok(gateway.arauto.admin(method, `/admin/v1${path}`, body)),

    async merchant(fields = {}) {
      const tenant = await gateway.arauto.createTenant(fields);
      const admin = (method, path, body) => gateway.admin(method, `/tenants/${tenant.id}${path}`, body);
      const api = (method, path, body) => ok(tenant.live(method, `/v1/webhooks${path}`, body));
      return {
        ...tenant,
        admin,
        api,
        /** A portal link that opens on `page`. */
        link: async (page = '', options = {}) =>
          (await admin('POST', '/portal-links', options)).url.replace('#', `${page}#`),
        /** Unlike a merchant's own call, this takes retired names and moves no delivery. */
        importEndpoint: (url, events = ['charge.paid'], rest = {}) =>
          admin('POST', '/endpoints', { url, events, ...rest }),
        endpoints: async () => (await api('GET', '/endpoints')).data,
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

    async provider(fields = {}) {
      const provider = await gateway.admin('POST', '/providers', { name: 'Banco Exemplo', ...fields });
      const post = (body) => ok(clientOf(provider.url)('POST', '', body));
      /** Posts one Pix, paid just now, and gives its end-to-end id. */
      async function receive(valor, rest = {}) {
        const endToEndId = `E${crypto.randomUUID().replaceAll('-', '').slice(1)}`;
        await post({ pix: [{ endToEndId, valor, horario: new Date().toISOString(), ...rest }] });
        return endToEndId;
      }
      return { ...provider, post, receive };
    },

    /** The console, at `address`, as the admin key or else a new staff key of this role. */
    async signIn(address = '', { role, ...view } = {}) {
      const { key } = role
        ? await gateway.admin('POST', '/keys', { name: `Equipe ${role}`, role })
        : { key: gateway.arauto.adminKey };
      const page = await open(`${gateway.arauto.url}/portal/console${address}`, view);
      await page.locator('input[type=password]').fill(` ${key} `);
      await click(page, view.locale === 'pt-BR' ? 'Entrar' : 'Sign in');
      return page;
    },
  };
  beforeAll(async () => {
    const { config, ...rest } = typeof options === 'function' ? await options() : options;
    gateway.arauto = await startArauto({
      config: { defaultBrand: 'acme', ...config, brands: { ...brands, ...config?.brands } },
      ...rest,
    });
  });
  afterAll(() => gateway.arauto?.stop());
  return gateway;
}
