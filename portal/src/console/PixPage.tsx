import type { ReactNode } from 'react';
import { useRead } from '../api/queries';
import type { Pix, PixStatus, Provider, ProviderList } from '../api/types';
import { t } from '../i18n';
import { Link, navigate, useRoute } from '../lib/router';
import { path, type Query, withQuery } from '../lib/url';
import { Select, Toggles } from '../ui/Fields';
import { Card, Page } from '../ui/Layout';
import { Empty, Loaded } from '../ui/States';
import { Paged } from './Paged';
import { PixList, pixLooks } from './PixList';

const STATUSES: PixStatus[] = ['held', 'unmatched', 'invalid', 'applied'];

export function PixPage(): ReactNode {
  const providers = useRead<ProviderList>('/admin/v1/providers');
  return (
    <Page title="Pix" subtitle={t('What the providers reported, and what became of it.')}>
      <Loaded query={providers}>{({ data }) => <ProviderPix providers={data} />}</Loaded>
    </Page>
  );
}

function ProviderPix({ providers }: { providers: Provider[] }): ReactNode {
  const { query } = useRoute();
  const provider = providers.find(({ id }) => id === query.provider) ?? providers[0];
  const status = STATUSES.find((known) => known === query.status) ?? 'held';
  if (!provider) {
    return (
      <Card flush>
        <Empty
          icon="pix"
          title={t('No providers yet')}
          action={
            <Link className="button" to="/console/providers">
              {t('See the providers')}
            </Link>
          }
        />
      </Card>
    );
  }
  const change = (changes: Query): void =>
    navigate(withQuery('/console/pix', { provider: provider.id, status, ...changes }), { replace: true });
  const meaning = {
    held: t('A held Pix pays no charge. Refund it, or report charge.paid yourself to accept it.'),
    unmatched: t('No charge has this txid yet. The Pix applies as soon as you report one.'),
    invalid: t('Items of a callback that could not be read.'),
    applied: t('Pix that were matched to their charge.'),
  }[status];
  return (
    <>
      <div className="filters">
        <Select
          bare
          label={t('Provider')}
          value={provider.id}
          onChange={(provider) => change({ provider })}
          options={providers.map(({ id, name }) => [id, name])}
        />
        <Toggles
          label={t('Status')}
          value={status}
          onChange={(status) => change({ status })}
          options={STATUSES.map((option) => [option, pixLooks()[option][1]])}
        />
      </div>
      <p className="muted">{meaning}</p>
      <Card flush>
        <Paged<Pix> route={path`/admin/v1/providers/${provider.id}/pix`} filters={{ status }}>
          {(items) =>
            items.length > 0 ? <PixList items={items} /> : <Empty icon="pix" title={t('No Pix with this status')} />
          }
        </Paged>
      </Card>
    </>
  );
}
