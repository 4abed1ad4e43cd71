import { type ReactNode, useState } from 'react';
import { useWrite } from '../../api/queries';
import type { Check, CheckResult, Endpoint, TestResult } from '../../api/types';
import { language, t } from '../../i18n';
import { explainCheck, explainFailure } from '../../i18n/failures';
import { formatDuration } from '../../lib/format';
import { Link } from '../../lib/router';
import { Button } from '../../ui/Button';
import { Code } from '../../ui/Code';
import { Select } from '../../ui/Fields';
import { Icon } from '../../ui/Icon';
import { Card } from '../../ui/Layout';
import { Badge, Notice, Refusal } from '../../ui/Notice';
import { HttpBadge } from '../../ui/Statuses';
import { useAccount, useCatalog } from '../account';
import { VERIFICATION_PAGE } from '../catalog/Verification';
import { FailureNotice } from '../deliveries/FailureNotice';
import { routeOf, takenAmong } from './subscription';

export function TestCard({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const { brand } = useAccount();
  const known = [...(useCatalog().data ?? []).map(({ name }) => name), ...Object.keys(brand.retiredEvents)];
  const taken = takenAmong(known, endpoint, brand);
  const [chosen, setType] = useState<string>();
  const type = chosen ?? taken.find((name) => name.endsWith('.paid')) ?? taken[0] ?? endpoint.events[0] ?? '';
  const test = useWrite<TestResult>(() => [
    'POST',
    `${routeOf(endpoint)}/test`,
    { type: type.endsWith('*') ? undefined : type },
  ]);
  return (
    <Card
      title={t('Test delivery')}
      actions={
        <>
          <Select
            bare
            label={t('Sample event')}
            value={type}
            onChange={setType}
            options={taken.map((name) => [name, name])}
          />
          <Button variant="primary" icon="send" busy={test.isPending} onClick={() => test.run()}>
            {t('Send test')}
          </Button>
        </>
      }
    >
      <div className="stack" aria-live="polite">
        {test.data ? (
          <TestOutcome result={test.data} />
        ) : (
          <p className="muted">{t('Sends one signed sample, marked as a test, and shows what your server answers.')}</p>
        )}
        <Refusal error={test.error} />
      </div>
    </Card>
  );
}

function TestOutcome({ result }: { result: TestResult }): ReactNode {
  return (
    <>
      <p className="row">
        <HttpBadge statusCode={result.statusCode} failed={!result.success} />
        <span className="muted">{formatDuration(result.duration)}</span>
        {result.success && t('Your server accepted the test.')}
      </p>
      <FailureNotice code={result.errorCode} statusCode={result.statusCode} detail={result.error} />
      {result.responseBody && <Code title={t('Response')} text={result.responseBody} />}
    </>
  );
}

export function CheckUpCard({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const checkUp = useWrite<CheckResult>(() => ['POST', `${routeOf(endpoint)}/check`]);
  return (
    <Card
      title={t('Check-up')}
      actions={
        <Button icon="shield" busy={checkUp.isPending} onClick={() => checkUp.run()}>
          {t('Run check-up')}
        </Button>
      }
    >
      <div className="stack" aria-live="polite">
        {checkUp.data ? (
          <CheckUpOutcome result={checkUp.data} />
        ) : (
          <p className="muted">
            {t(
              'Tries your server against the production checklist, with good, repeated and wrongly signed test deliveries.',
            )}
          </p>
        )}
        <Refusal error={checkUp.error} />
      </div>
    </Card>
  );
}

function CheckUpOutcome({ result: { passed, checks } }: { result: CheckResult }): ReactNode {
  // A server that turns everything down, or is not there, would seem to pass or fail the rest for reasons that it does not have.
  const blockers = checks.filter((check) => check.code === 'accepts_signed' && !check.passed);
  const telling = checks.filter((check) => blockers.every((first) => first === check || first.scheme !== check.scheme));
  const count = telling.filter((check) => !check.passed).length;
  return (
    <>
      <Notice
        tone={passed ? 'good' : 'bad'}
        title={
          passed ? t('Every check passed') : t('Checks to fix: {count} of {total}', { count, total: telling.length })
        }
      >
        {blockers.length > 0 && t('More checks follow once your server accepts a signed event.')}
      </Notice>
      <ul className="checks">
        {telling.map((check) => (
          <CheckLine key={`${check.scheme} ${check.code}`} check={check} />
        ))}
      </ul>
      {!passed && <Link to={VERIFICATION_PAGE}>{t('See how to verify, with code to copy')}</Link>}
    </>
  );
}

function adviceOn({ code, statusCode, errorCode, inconclusive }: Check): string {
  if (errorCode && (statusCode === null || errorCode === 'REDIRECT' || errorCode === 'FIREWALL_CHALLENGE')) {
    const { title, advice } = explainFailure(errorCode, statusCode);
    return `${title}. ${advice}`;
  }
  const advice = inconclusive
    ? t('That does not show a rejection. Answer 401 to a bad signature, and go on accepting good ones.')
    : explainCheck(code).advice;
  return statusCode ? `${t('It answered {status}.', { status: statusCode })} ${advice}` : advice;
}

function CheckLine({ check }: { check: Check }): ReactNode {
  const { title } = explainCheck(check.code);
  return (
    <li className={check.passed ? 'good' : 'bad'}>
      <Icon name={check.passed ? 'check' : 'close'} />
      <div>
        <span>
          <span className="unseen">{check.passed ? t('Passed') : t('Failed')}: </span>
          {title} {check.scheme === 'legacy' && <Badge>sha256=</Badge>}
        </span>
        {!check.passed && <span className="hint">{(language.get() === 'en' && check.advice) || adviceOn(check)}</span>}
      </div>
    </li>
  );
}
