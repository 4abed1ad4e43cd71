import { expect, it, onTestFinished } from 'vitest';
import { moduleFile } from '../dialects/gateway.js';
import { ok } from '../support/arauto.js';
import { startForTest } from '../support/for-test.js';
import { typesOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { connect } from './connected.js';

const DIALECT = `export default {
  render({ type }) {
    if (globalThis.dialectIsBroken) throw new Error('No such bank');
    return { name: type, body: '{}' };
  },
  headers: () => ({}),
};`;

onBothDatabases("a callback whose event the brand's dialect cannot render", (database) => {
  it('is kept as unread, and applies on retry', async () => {
    const arauto = await startForTest({ database, config: { brands: { acme: { dialect: moduleFile(DIALECT) } } } });
    const [tenant, provider] = [await arauto.createTenant({ brand: 'acme' }), await connect(arauto, 'pix')];
    const bound = { id: 'it', amount: 100, provider_id: provider.id };
    await tenant.publish('charge.created', { ...bound, pix: { txid: 'tx1' } });
    await tenant.publish('payout.created', { ...bound, provider_reference: 'sent1' });
    globalThis.dialectIsBroken = true;
    onTestFinished(() => void delete globalThis.dialectIsBroken);
    const pix = { endToEndId: 'E1', txid: 'tx1', valor: '1.00' };
    await provider.send({ pix });
    await provider.send({ pix: { ...pix, tipo: 'SOLICITACAO', status: 'REALIZADO', gnExtras: { idEnvio: 'sent1' } } });
    const kept = await provider.kept('unread');
    expect(kept.map(({ reasonCode }) => reasonCode)).toEqual(['dialect_failed', 'dialect_failed']);
    globalThis.dialectIsBroken = false;
    for (const { id } of kept) await ok(arauto.admin('POST', `/admin/v1/callbacks/${id}/retry`));
    expect((await typesOf(tenant.live)).slice(2)).toEqual(['payout.paid', 'charge.paid']);
  });
});
