import type { ReactNode } from 'react';
import type { Attempt } from '../../api/types';
import { t } from '../../i18n';
import { explainFailure } from '../../i18n/failures';
import { asCurl } from '../../lib/curl';
import { formatDuration } from '../../lib/format';
import type { Token } from '../../lib/json-text';
import { Code } from '../../ui/Code';
import { CopyButton } from '../../ui/Copy';
import { Icon } from '../../ui/Icon';
import { Time } from '../../ui/Layout';
import { Empty } from '../../ui/States';
import { HttpBadge } from '../../ui/Statuses';

/** Colours the name at the start of each header's line. */
function layOutHead(text: string): Token[] {
  return text.split(/^([\w-]+:)/m).map((text, index) => ({ kind: index % 2 ? 'key' : 'plain', text }));
}

function headOf({ url, requestHeaders }: Attempt): string {
  return [`POST ${url}`, ...Object.entries(requestHeaders).map(([name, value]) => `${name}: ${value}`)].join('\n');
}

export function Attempts({ attempts }: { attempts: Attempt[] }): ReactNode {
  if (attempts.length === 0) return <Empty icon="clock" title={t('No attempt has been made')} />;
  return attempts.toReversed().map((attempt, index) => (
    <details key={attempt.id} className="fold" open={index === 0}>
      <summary>
        <Icon name="forward" />
        <strong>{t('Attempt {number}', { number: attempt.attempt })}</strong>
        <HttpBadge statusCode={attempt.statusCode} />
        <span className="muted">{formatDuration(attempt.duration)}</span>
        <Time at={attempt.createdAt} />
      </summary>
      <div className="stack">
        {attempt.errorCode && attempt.errorCode !== 'HTTP_STATUS' && (
          <p>
            {explainFailure(attempt.errorCode, attempt.statusCode).title}.{' '}
            <code className="muted">{attempt.error}</code>
          </p>
        )}
        {attempt.responseBody && <Code title={t('Response')} text={attempt.responseBody} />}
        {!attempt.responseBody && attempt.statusCode && <p className="hint">{t('The response had no body.')}</p>}
        <Code title={t('Request headers')} text={headOf(attempt)} tokenize={layOutHead} />
        <Code title={t('Request body')} text={attempt.requestBody} />
        <div className="row">
          <CopyButton text={asCurl(attempt)} label={t('Copy as curl')} />
          <span className="hint">
            {t('It has the original signature, which your server may refuse after 5 minutes.')}
          </span>
        </div>
      </div>
    </details>
  ));
}
