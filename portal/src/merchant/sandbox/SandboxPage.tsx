import type { ReactNode } from 'react';
import { useRead, useWrite } from '../../api/queries';
import type { ScenarioList, ScenarioName, ScenarioRun } from '../../api/types';
import { t } from '../../i18n';
import { describeScenario } from '../../i18n/events';
import { changeQuery, Link, useRoute } from '../../lib/router';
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
  const startWatching = (id: string): void => changeQuery({ watch: id });

  return (
    <Page
      title={t('Sandbox')}
      subtitle={
        brand.testHeader
          ? t('Real signed events for payments that never happened. Each carries {header}: true.', {
              header: brand.testHeader,
            })
          : t('Real signed events for payments that never happened.')
      }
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
          <ChargeCard chargeId={charge} />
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
            <PayoutCard onCreated={startWatching} />
            <Scenarios onRun={startWatching} />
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
  const scenarios = useRead<ScenarioList>('/v1/sandbox/scenarios', { refreshMs: false });
  const play = useWrite<ScenarioRun, ScenarioName>(
    (name) => ['POST', `/v1/sandbox/scenarios/${name}`],
    ({ resourceId }) => onRun(resourceId),
  );
  return (
    <Card flush title={t('Scenarios that catch receivers out')}>
      <Refusal error={play.error} />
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
                  </div>
                  <Button busy={play.isPending && play.input === name} onClick={() => play.run(name)}>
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
