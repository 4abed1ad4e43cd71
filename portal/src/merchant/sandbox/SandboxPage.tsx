import type { ReactNode } from 'react';
import { request } from '../../api/client';
import { useRead, useWrite } from '../../api/queries';
import type { ScenarioList, ScenarioName, ScenarioRun } from '../../api/types';
import { t } from '../../i18n';
import { describeScenario } from '../../i18n/events';
import { Link, navigate, useRoute } from '../../lib/router';
import { withQuery } from '../../lib/url';
import { Button } from '../../ui/Button';
import { Card, LiveMark, Page } from '../../ui/Layout';
import { Notice, Refusal } from '../../ui/Notice';
import { Empty, Loaded } from '../../ui/States';
import { useAccount, useEndpoints } from '../account';
import { Arrivals } from './Arrivals';
import { ChargeCard } from './ChargeCard';
import { PayoutCard } from './PayoutCard';

export function SandboxPage(): ReactNode {
  const { access, brand } = useAccount();
  const endpoints = useEndpoints().data?.data;
  const isUnheard = endpoints?.every(({ status, mode }) => status !== 'ACTIVE' || mode === 'live');
  // Kept in the URL, so that coming back from a delivery finds the page as it was.
  const { charge, watch } = useRoute().query;
  const remember = (changes: { charge?: string; watch: string }): void =>
    navigate(withQuery('/sandbox', { charge, ...changes }), { replace: true });

  return (
    <Page
      title={t('Sandbox')}
      subtitle={t('Real signed events for payments that never happened. Each carries {header}: true.', {
        header: brand.testHeader,
      })}
    >
      {isUnheard && (
        <Notice
          tone="warn"
          title={t('No endpoint takes test events')}
          action={
            <Link className="button" to="/endpoints">
              {t('See the endpoints')}
            </Link>
          }
        >
          {t('Add one, or set the mode of an active one to “Live and test”.')}
        </Notice>
      )}
      {access.canManage ? (
        <div className="stack sandbox">
          <ChargeCard chargeId={charge} onCreated={(id) => remember({ charge: id, watch: id })} />
          <div className="sandbox-arrivals">
            <Card flush title={t('Test deliveries')} actions={<LiveMark />}>
              {watch ? (
                <Arrivals resourceId={watch} />
              ) : (
                <Empty icon="flask" title={t('Nothing to watch yet')}>
                  {t('Create a charge, simulate a payout or run a scenario, and its deliveries appear here.')}
                </Empty>
              )}
            </Card>
          </div>
          <div className="stack">
            <PayoutCard onCreated={(id) => remember({ watch: id })} />
            <Scenarios onRun={(id) => remember({ watch: id })} />
          </div>
        </div>
      ) : (
        <Card flush>
          <Empty icon="lock" title={t('This link is read-only.')}>
            {t('Test payments need a link that can make changes.')}
          </Empty>
        </Card>
      )}
    </Page>
  );
}

function Scenarios({ onRun }: { onRun(resourceId: string): void }): ReactNode {
  const scenarios = useRead<ScenarioList>('/v1/sandbox/scenarios');
  const run = useWrite(
    (name: ScenarioName) => request<ScenarioRun>('POST', `/v1/sandbox/scenarios/${name}`),
    ({ resourceId }) => onRun(resourceId),
  );
  return (
    <Card flush title={t('Scenarios that catch receivers out')}>
      <Refusal error={run.error} />
      <Loaded query={scenarios}>
        {({ data }) => (
          <ul className="items">
            {data.map(({ name }) => {
              const [title, story] = describeScenario(name);
              return (
                <li key={name}>
                  <div>
                    <strong>{title}</strong>
                    <span className="hint">{story}</span>
                    {run.data?.scenario === name && <RunEvents run={run.data} />}
                  </div>
                  <Button busy={run.isPending && run.variables === name} onClick={() => run.mutate(name)}>
                    {t('Run')} <span className="unseen">{title}</span>
                  </Button>
                </li>
              );
            })}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}

function RunEvents({ run }: { run: ScenarioRun }): ReactNode {
  return (
    <span className="chips" role="status">
      {run.events.map(({ id, type }) => (
        <code key={id}>{type}</code>
      ))}
    </span>
  );
}
