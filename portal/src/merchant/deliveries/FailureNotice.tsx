import type { ReactNode } from 'react';
import type { FailureCode } from '../../api/types';
import { language, t } from '../../i18n';
import { explainFailure } from '../../i18n/failures';
import { Notice } from '../../ui/Notice';

/** The server's own record of an error. It is in English, so on other screens it waits behind a click. */
export function ErrorRecord({ text }: { text: string | null }): ReactNode {
  if (!text) return null;
  const record = (
    <code className="muted" lang="en">
      {text}
    </code>
  );
  if (language.get() === 'en') return record;
  return (
    <details className="hint">
      <summary>{t('Technical record')}</summary>
      {record}
    </details>
  );
}

interface FailureNoticeProps {
  code: FailureCode | null;
  statusCode: number | null;
  detail: string | null;
}

export function FailureNotice({ code, statusCode, detail }: FailureNoticeProps): ReactNode {
  if (!code) return null;
  const { title, advice } = explainFailure(code, statusCode);
  return (
    <Notice tone="bad" title={title}>
      <p>{advice}</p>
      {code !== 'HTTP_STATUS' && <ErrorRecord text={detail} />}
    </Notice>
  );
}
