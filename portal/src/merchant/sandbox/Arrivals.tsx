import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { request } from '../../api/client';
import { LIVE_MS } from '../../api/queries';
import type { Delivery, DeliveryPage, MedCasePage } from '../../api/types';
import { t } from '../../i18n';
import { shortUrl, withQuery } from '../../lib/url';
import { Empty, Loaded } from '../../ui/States';
import { DeliveryTable } from '../deliveries/DeliveryTable';
import { AS_TEST_KEY } from './ChargeCard';

/** A dispute is a resource of its own, so its deliveries are read beside those of its charge. */
async function deliveriesAbout(id: string): Promise<Delivery[]> {
  const cases = await request<MedCasePage>('GET', withQuery('/v1/med/cases', { chargeId: id }), {
    headers: AS_TEST_KEY,
  });
  const pages = await Promise.all(
    [...cases.data.map((medCase) => medCase.id), id].map((resourceId) =>
      request<DeliveryPage>('GET', withQuery('/v1/webhooks/deliveries', { resourceId })),
    ),
  );
  const byId = new Map(pages.flatMap(({ data }) => data).map((delivery) => [delivery.id, delivery]));
  return [...byId.values()].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}

export function Arrivals({ resourceId }: { resourceId: string }): ReactNode {
  const query = useQuery({
    queryKey: ['arrivals', resourceId],
    queryFn: () => deliveriesAbout(resourceId),
    refetchInterval: LIVE_MS,
  });
  const empty = (
    <Empty icon="send" title={t('No deliveries yet')}>
      {t('No endpoint takes the events of this test payment so far.')}
    </Empty>
  );
  return (
    <Loaded query={query}>
      {(deliveries) => <DeliveryTable note={({ url }) => shortUrl(url)} deliveries={deliveries} empty={empty} />}
    </Loaded>
  );
}
