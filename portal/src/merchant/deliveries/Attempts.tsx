import type { ReactNode } from 'react';
import type { Attempt } from '../../api/types';
import { t } from '../../i18n';
import { explainFailure } from '../../i18n/failures';
import { asCurl } from '../../lib/curl';
import { formatDuration } from '../../lib/format';
import type { Token } from '../../lib/json-text';
import { Code } from '../../ui/Code';
import { CopyButton } from '../../ui/Copy';
import { Fold, Time } from '../../ui/Layout';
import { Badge } from '../../ui/Notice';
import { Empty } from '../../ui/States';
import { HttpBadge } from '../../ui/Statuses';
import { ErrorRecord } from './FailureNotice';

/** Colours the name at the start of each header's line. */
function layOutHead(text: string): Token[] {
  return text.split(/^([\w-]+:)/m).map((text, index) => ({ kind: index % 2 ? 'key' : 'plain', text }));
}

function headOf({ url, requestHeaders }: Attempt): string {
  return [`POST ${url}`, ...Object.entries(requestHeaders).map(([name, value]) => `${name}: ${value}`)].join('\n');
}

/** A replay, or a new URL, starts the count of attempts again in the same log. */
const startsAgain = (attempts: Attempt[], position: number): boolean =>
  position > 0 && attempts[position]?.attempt === 1;

export function Attempts({ attempts }: { attempts: Attempt[] }): ReactNode {
  if (attempts.length === 0) return <Empty icon="clock" title={t('No attempt has been made')} />;
  const lines = attempts.map((attempt, position) => (
    <Fold
      key={attempt.id}
      open={position === attempts.length - 1}
      summary={
        <>
          <strong>{t('Attempt {number}', { number: attempt.attempt })}</strong>
          {startsAgain(attempts, position) && (
            <Badge tone="info">{attempt.url === attempts[position - 1]?.url ? t('Replayed') : t('New URL')}</Badge>
          )}
          <HttpBadge statusCode={attempt.statusCode} failed={attempt.errorCode !== null} />
          <span className="muted">{formatDuration(attempt.duration)}</span>
          <Time at={attempt.createdAt} />
        </>
      }
    >
      {attempt.errorCode && attempt.errorCode !== 'HTTP_STATUS' && (
        <div>
          {explainFailure(attempt.errorCode, attempt.statusCode).title}. <ErrorRecord text={attempt.error} />
        </div>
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
    </Fold>
  ));
  return lines.toReversed();
}
