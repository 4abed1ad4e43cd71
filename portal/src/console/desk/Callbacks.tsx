import { type ReactNode, useState } from 'react';
import { useWrite } from '../../api/queries';
import type { Callback } from '../../api/types';
import { t } from '../../i18n';
import { requiredError } from '../../i18n/errors';
import { explainUnread } from '../../i18n/pix';
import { useRoute } from '../../lib/router';
import { path } from '../../lib/url';
import { ErrorRecord } from '../../merchant/deliveries/FailureNotice';
import { Button } from '../../ui/Button';
import { Code } from '../../ui/Code';
import { Dialog } from '../../ui/Dialog';
import { TextField } from '../../ui/Fields';
import { Card, Fold, Time } from '../../ui/Layout';
import { Refusal } from '../../ui/Notice';
import { Paged } from '../../ui/Paged';
import { Empty } from '../../ui/States';
import { toast } from '../../ui/Toasts';
import { ProviderFilter, ProviderName } from './ProviderFilter';

export function Callbacks(): ReactNode {
  const { provider = '' } = useRoute().query;
  const [dismissing, setDismissing] = useState<Callback>();
  const retry = useWrite<Callback, string>(
    (id) => ['POST', path`/admin/v1/callbacks/${id}/retry`],
    ({ status }) => toast(status === 'unread' ? t('It still cannot be read') : t('It was read and applied')),
  );
  return (
    <>
      <div className="filters">
        <ProviderFilter value={provider} />
        <span className="hint">
          {t('Each may hold a payment. Correct the provider’s kind and retry it, or dismiss it.')}
        </span>
      </div>
      <Refusal error={retry.error} />
      <Card flush>
        <Paged<Callback> route="/admin/v1/callbacks" filters={{ status: 'unread', provider }} pageSize={20}>
          {(callbacks) =>
            callbacks.length === 0 ? (
              <Empty icon="inbox" title={t('Every callback was understood')} />
            ) : (
              <ul className="cases">
                {callbacks.map((callback) => (
                  <li key={callback.id}>
                    <div className="case-head">
                      <div>
                        <strong>{explainUnread(callback.reasonCode)}</strong>
                        <p className="hint">
                          <Time at={callback.receivedAt} /> · <ProviderName id={callback.provider} />
                        </p>
                      </div>
                      <div className="row">
                        <Button
                          busy={retry.isPending && retry.input === callback.id}
                          onClick={() => retry.run(callback.id)}
                        >
                          {t('Retry')}
                        </Button>
                        <Button onClick={() => setDismissing(callback)}>{t('Dismiss')}</Button>
                      </div>
                    </div>
                    <Body callback={callback} />
                  </li>
                ))}
              </ul>
            )
          }
        </Paged>
      </Card>
      {dismissing && <Dismiss callback={dismissing} onClose={() => setDismissing(undefined)} />}
    </>
  );
}

function Body({ callback: { reason, body, bodyEncoding } }: { callback: Callback }): ReactNode {
  return (
    <Fold lazy summary={<span className="muted">{t('Details')}</span>}>
      <ErrorRecord text={reason} />
      {body === null ? (
        <p className="hint">{t('The personal data in it was erased.')}</p>
      ) : (
        <Code title={t('As it came') + (bodyEncoding === 'base64' ? ' (base64)' : '')} text={body} />
      )}
    </Fold>
  );
}

function Dismiss({ callback, onClose }: { callback: Callback; onClose(): void }): ReactNode {
  const [note, setNote] = useState('');
  const write = useWrite(() => ['POST', path`/admin/v1/callbacks/${callback.id}/dismiss`, { note }], onClose);
  return (
    <Dialog
      title={t('Dismiss this callback')}
      onClose={onClose}
      submit={{ label: t('Dismiss'), write, fields: ['note'] }}
    >
      <p>{t('Whatever was not understood in it will pay no charge.')}</p>
      <TextField
        label={t('Note')}
        hint={t('Why, for whoever reads this later. It is kept for good, so leave personal data out.')}
        value={note}
        onChange={setNote}
        error={requiredError(write.error, 'note', note)}
      />
    </Dialog>
  );
}
