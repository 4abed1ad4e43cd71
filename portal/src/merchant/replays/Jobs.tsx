import type { ReactNode } from 'react';
import { LIVE_MS, useRead, useWrite } from '../../api/queries';
import type { ReplayJob, ReplayJobList } from '../../api/types';
import { t } from '../../i18n';
import { Button } from '../../ui/Button';
import { Card, Time } from '../../ui/Layout';
import { Badge, Refusal, type Tone } from '../../ui/Notice';

export const MERCHANT_JOBS = '/v1/webhooks/replays';
export const JOB_REFRESH_MS = 700;
/** How long a job that has ended stays on the page, for someone who comes back to see how it went. */
const SHOWN_AFTER_END_MS = 600_000;

interface JobProps {
  job: ReplayJob;
  jobs: string;
  readOnly?: boolean;
}

export function JobProgress({ job: { id, status, total, replayed, skipped }, jobs, readOnly }: JobProps): ReactNode {
  const stop = useWrite(() => ['DELETE', `${jobs}/${id}`]);
  const looks: Record<ReplayJob['status'], [Tone, string]> = {
    running: ['info', t('Replaying')],
    done: ['good', t('Done')],
    stopped: ['neutral', t('Stopped')],
  };
  const [tone, label] = looks[status];
  return (
    <div className="job">
      <div className="row">
        <Badge tone={tone}>{label}</Badge>
        <span role="status">{t('Queued again: {replayed}. Skipped: {skipped}.', { replayed, skipped })}</span>
        {status === 'running' && !readOnly && (
          <Button busy={stop.isPending} onClick={() => stop.run()}>
            {t('Stop')}
          </Button>
        )}
      </div>
      {status === 'running' && <progress max={total || 1} value={replayed + skipped} aria-label={label} />}
      <Refusal error={stop.error} />
    </div>
  );
}

/** The replays that run in the background, or have just ended. */
export function RecentJobs({ jobs = MERCHANT_JOBS, readOnly }: Partial<Omit<JobProps, 'job'>>): ReactNode {
  const recent = useRead<ReplayJobList>(jobs, { refreshMs: LIVE_MS }).data?.data.filter(
    ({ finishedAt }) => !finishedAt || Date.now() - Date.parse(finishedAt) < SHOWN_AFTER_END_MS,
  );
  if (!recent?.length) return null;
  return (
    <Card flush title={t('Replays')}>
      <ul className="items">
        {recent.map((job) => (
          <li key={job.id}>
            <div>
              <span className="hint">
                <Time at={job.createdAt} /> · {t('Deliveries: {count}', { count: job.total })}
              </span>
              <JobProgress job={job} jobs={jobs} readOnly={readOnly} />
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
