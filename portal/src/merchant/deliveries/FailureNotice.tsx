import type { ReactNode } from 'react';
import type { FailureCode } from '../../api/types';
import { explainFailure } from '../../i18n/failures';
import { Notice } from '../../ui/Notice';

interface FailureNoticeProps {
  code: FailureCode | null;
  statusCode: number | null;
  /** The server's own record of the error. */
  detail: string | null;
}

export function FailureNotice({ code, statusCode, detail }: FailureNoticeProps): ReactNode {
  if (!code) return null;
  const { title, advice } = explainFailure(code, statusCode);
  return (
    <Notice tone="bad" title={title}>
      <p>{advice}</p>
      {code !== 'HTTP_STATUS' && <code className="muted">{detail}</code>}
    </Notice>
  );
}
