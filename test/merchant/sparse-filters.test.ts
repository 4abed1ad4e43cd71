import { expect, it, onTestFinished, vi } from 'vitest';
import { withArauto } from './shop.js';

withArauto('a filter on a status', (arauto) => {
  it('searches the deliveries only if the counters show that some have it', async () => {
    const shop = await arauto.shop();
    const [broken, healthy] = [await shop.listen(500), await shop.listen()];
    await shop.pay();
    await arauto.idle();
    const reads = vi.spyOn(arauto.server.context.store.reader, 'all');
    onTestFinished(() => reads.mockRestore());
    for (const [filter, found] of [
      ['status=PROCESSING', 0],
      [`status=FAILED&endpointId=${healthy.id}`, 0],
      [`status=DELIVERED&endpointId=${broken.id}`, 0],
      [`status=FAILED&endpointId=${broken.id}`, 1],
      ['status=DELIVERED', 1],
    ]) {
      reads.mockClear();
      expect(await shop.deliveries(filter), filter).toHaveLength(found);
      expect(
        reads.mock.calls.some(([query]) => query.compile().sql.includes('"deliveries" as')),
        filter,
      ).toBe(found > 0);
    }
  });
});
