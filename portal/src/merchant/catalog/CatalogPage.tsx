import type { ReactNode } from 'react';
import type { CatalogEntry } from '../../api/types';
import { t } from '../../i18n';
import { byFamily, describeEvent } from '../../i18n/events';
import { bodyText } from '../../lib/json-text';
import { Link, navigate, useRoute } from '../../lib/router';
import { withQuery } from '../../lib/url';
import { Code } from '../../ui/Code';
import { Select } from '../../ui/Fields';
import { Card, Facts, Page } from '../../ui/Layout';
import { Loaded, NotFound } from '../../ui/States';
import { useAccount, useCatalog } from '../account';
import { Verification } from './Verification';

export function CatalogPage(): ReactNode {
  const catalog = useCatalog();
  return (
    <Page title={t('Events')} subtitle={t('What we send, and how to verify that it came from us.')}>
      <Card flush title={t('Event catalog')}>
        <Loaded query={catalog}>{(entries) => <Catalog entries={entries} />}</Loaded>
      </Card>
      <div className="columns">
        {(catalog.data || catalog.error) && <Verification />}
        <Policy />
      </div>
    </Page>
  );
}

function Catalog({ entries }: { entries: CatalogEntry[] }): ReactNode {
  const asked = useRoute().query.name;
  const shown = entries.find(({ name }) => name === asked) ?? entries[0];
  const addressOf = (name: string): string => withQuery('/events', { name });
  if (!shown) return <NotFound />;
  return (
    <div className="catalog">
      <div className="catalog-names">
        {byFamily(entries).map(([family, members]) => (
          <div key={family}>
            <h3>{family}</h3>
            {members.map(({ name }) => (
              <Link key={name} to={addressOf(name)} aria-current={name === shown.name || undefined}>
                <code>{name}</code>
              </Link>
            ))}
          </div>
        ))}
      </div>
      <div className="card-body stack">
        <div className="catalog-select">
          <Select
            bare
            label={t('Event')}
            value={shown.name}
            onChange={(name) => navigate(addressOf(name))}
            options={entries.map(({ name }) => [name, name])}
          />
        </div>
        <div>
          <h2>{shown.name}</h2>
          <p className="muted">{describeEvent(shown)}</p>
        </div>
        <Code title={t('Example body')} text={bodyText(shown.example)} />
      </div>
    </div>
  );
}

function Policy(): ReactNode {
  const { signatureHeader, testHeader, timeoutSeconds, retryDelaysSeconds } = useAccount().brand;
  const minutes = Math.round(retryDelaysSeconds.reduce((sum, seconds) => sum + seconds, 0) / 60);
  const span = minutes < 120 ? `${Math.max(minutes, 1)} min` : `${Math.round(minutes / 60)} h`;
  return (
    <Card title={t('How we deliver')}>
      <Facts
        facts={[
          [t('Signature header'), signatureHeader && <code>{signatureHeader}</code>],
          [t('Test events carry'), testHeader && <code>{testHeader}: true</code>],
          [t('Success'), t('Any 2xx answer within {seconds} s', { seconds: timeoutSeconds })],
          [t('Attempts'), t('Up to {count}, over about {span}', { count: retryDelaysSeconds.length + 1, span })],
          [t('Order of arrival'), t('Not guaranteed, unless the endpoint asks for it')],
        ]}
      />
    </Card>
  );
}
