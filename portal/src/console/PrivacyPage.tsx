import { type ReactNode, useState } from 'react';
import { downloadPages } from '../api/client';
import { useAction, useWrite } from '../api/queries';
import type { ErasureResult } from '../api/types';
import { t } from '../i18n';
import { fieldError } from '../i18n/errors';
import { formatCount } from '../lib/format';
import { Button } from '../ui/Button';
import { Dialog } from '../ui/Dialog';
import { TextField } from '../ui/Fields';
import { Card, Figures, Page } from '../ui/Layout';
import { Notice, Refusal } from '../ui/Notice';
import { Empty } from '../ui/States';
import { TenantFilter, useTenantName } from './tenants/TenantFilter';

const ERASURES = '/admin/v1/erasures';

/** Whose data, and where. Without a tenant it is every tenant's, and the Pix that match no charge. */
interface Subject {
  document: string;
  tenant: string;
}

const scopeOf = ({ document, tenant }: Subject): object =>
  tenant ? { document, tenant } : { document, allTenants: true };

export function PrivacyPage(): ReactNode {
  // A document is personal data, so unlike other filters it stays out of the address.
  const [subject, setSubject] = useState<Subject>({ document: '', tenant: '' });
  const [erased, setErased] = useState<ErasureResult>();
  const preview = useWrite<ErasureResult, Subject>((asked) => ['POST', ERASURES, { ...scopeOf(asked), dryRun: true }]);
  function change(changes: Partial<Subject>): void {
    setSubject({ ...subject, ...changes });
    setErased(undefined);
    preview.reset();
  }
  return (
    <Page title={t('Personal data')} subtitle={t('Answers a person’s request to see or erase their data (LGPD).')}>
      <div className="inline-form">
        <TenantFilter value={subject.tenant} onChange={(tenant) => change({ tenant })} />
        <form
          className="inline-form"
          onSubmit={(event) => {
            event.preventDefault();
            setErased(undefined);
            preview.run(subject);
          }}
        >
          <TextField
            label={t('CPF or CNPJ')}
            value={subject.document}
            onChange={(document) => change({ document })}
            error={fieldError(preview.error, 'document')}
          />
          <Button type="submit" variant="primary" icon="search" busy={preview.isPending}>
            {t('Preview')}
          </Button>
        </form>
      </div>
      <Refusal error={preview.error} fields={['document']} />
      {erased && (
        <Notice tone="good" role="status" title={t('Erased')}>
          {t('Payments: {resources}. Events: {events}. Pix: {pix}. Unread callbacks: {callbacks}.', erased)}
        </Notice>
      )}
      {preview.data && preview.input && (
        <Found
          subject={preview.input}
          counts={preview.data}
          onErased={(result) => {
            setErased(result);
            preview.reset();
          }}
        />
      )}
      {!preview.data && !erased && (
        <Card flush>
          <Empty icon="shield" title={t('Nothing changes until you confirm')}>
            {t('A preview counts what is stored about the person. You can then export it or erase it.')}
          </Empty>
        </Card>
      )}
    </Page>
  );
}

interface FoundProps {
  subject: Subject;
  counts: ErasureResult;
  onErased(result: ErasureResult): void;
}

function Found({ subject, counts, onErased }: FoundProps): ReactNode {
  const { document, tenant } = subject;
  const where = useTenantName(tenant) || t('All tenants');
  const [isErasing, setErasing] = useState(false);
  const save = useAction(() =>
    downloadPages('/admin/v1/exports', { document, tenant: tenant || undefined }, 'personal-data.json'),
  );
  const write = useWrite<ErasureResult>(() => ['POST', ERASURES, scopeOf(subject)], onErased);
  if (counts.resources + counts.events + counts.pix + counts.callbacks === 0) {
    return (
      <Card flush>
        <Empty icon="done" title={t('Nothing is stored about this person')} />
      </Card>
    );
  }
  const figures = (
    <Figures
      figures={[
        [t('Payments'), formatCount(counts.resources)],
        [t('Events'), formatCount(counts.events)],
        ['Pix', formatCount(counts.pix)],
        [t('Unread callbacks'), formatCount(counts.callbacks)],
      ]}
    />
  );
  return (
    <Card
      title={`${document} · ${where}`}
      actions={
        <>
          <Button icon="download" busy={save.isPending} onClick={() => save.run()}>
            {t('Export')}
          </Button>
          <Button onClick={() => setErasing(true)}>{t('Erase')}</Button>
        </>
      }
    >
      {figures}
      <Refusal error={save.error} />
      {isErasing && (
        <Dialog
          title={t('Erase this person’s data?')}
          onClose={() => setErasing(false)}
          submit={{ label: t('Erase'), danger: true, write }}
        >
          <strong>{`${document} · ${where}`}</strong>
          {figures}
          <p>
            {t(
              'Personal fields and metadata go from every copy, for good. Ids, amounts and statuses stay, and queued deliveries still go out.',
            )}
          </p>
        </Dialog>
      )}
    </Card>
  );
}
