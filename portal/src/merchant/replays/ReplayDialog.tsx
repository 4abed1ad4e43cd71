import { type ReactNode, useEffect } from 'react';
import { REPLAY_DRY_RUN_TRIES } from '../../../../src/core/vocabulary';
import { type Read, refresh, usePreview, useRead, useWrite } from '../../api/queries';
import type { ReplayJob } from '../../api/types';
import { t } from '../../i18n';
import { Dialog } from '../../ui/Dialog';
import { Notice } from '../../ui/Notice';
import { Loaded } from '../../ui/States';
import { JOB_REFRESH_MS, JobProgress, MERCHANT_JOBS } from './Jobs';

interface ReplayDialogProps {
  title: string;
  label: string;
  /** What starts the job. */
  route: string;
  /** Nothing while the form above the preview is incomplete. */
  body: object | undefined;
  /** Where its progress is read. */
  jobs?: string;
  onClose(): void;
  children: ReactNode;
}

type DryRun = Pick<ReplayJob, 'total' | 'skipped'>;

export const countToSend = (dryRun: DryRun | undefined): number => (dryRun ? dryRun.total - dryRun.skipped : 0);

export function useReplayPreview(route: string, body: object | undefined): Read<DryRun> {
  return usePreview(body && ['POST', route, { ...body, dryRun: true }]);
}

/** A job's dry run, then the job and its progress. */
export function ReplayDialog(props: ReplayDialogProps): ReactNode {
  const { title, label, route, body, jobs = MERCHANT_JOBS, onClose, children } = props;
  const write = useWrite<ReplayJob>(() => ['POST', route, body]);
  const preview = useReplayPreview(route, write.data ? undefined : body);
  const job =
    useRead<ReplayJob>(write.data && `${jobs}/${write.data.id}`, { refreshMs: JOB_REFRESH_MS }).data ?? write.data;
  const hasEnded = job !== undefined && job.status !== 'running';
  useEffect(() => {
    if (hasEnded) refresh();
  }, [hasEnded]);
  if (job) {
    return (
      <Dialog key="progress" title={title} onClose={onClose}>
        <JobProgress job={job} jobs={jobs} />
        {job.status === 'running' && <p className="hint">{t('It goes on if you close this page.')}</p>}
      </Dialog>
    );
  }
  return (
    <Dialog title={title} onClose={onClose} submit={{ label, write, disabled: !countToSend(preview.data) }}>
      {children}
      {body && <Loaded query={preview}>{(dryRun) => <Count {...dryRun} />}</Loaded>}
    </Dialog>
  );
}

function Count({ total, skipped }: DryRun): ReactNode {
  const count = countToSend({ total, skipped });
  const title =
    total > REPLAY_DRY_RUN_TRIES ? t('To send: at most {count}', { count }) : t('To send: {count}', { count });
  return (
    <Notice tone={count > 0 ? 'info' : 'neutral'} role="status" title={title}>
      {skipped > 0 &&
        t('Skipped: {skipped}. They have already arrived, are on their way, or have no active endpoint to go to.', {
          skipped,
        })}
    </Notice>
  );
}

interface BulkReplayProps {
  filters: Record<string, string>;
  jobs?: string;
  onClose(): void;
}

export function BulkReplay({ filters, jobs = MERCHANT_JOBS, onClose }: BulkReplayProps): ReactNode {
  // A list's search also takes the end of an id, and the replay must take just what the list shows.
  const body = { ...filters, match: filters.q && 'loose' };
  return (
    <ReplayDialog
      title={t('Replay all that match')}
      label={t('Replay')}
      route={jobs}
      body={body}
      {...{ jobs, onClose }}
    >
      {filters.status === 'DELIVERED' ? (
        <Notice tone="warn">{t('These deliveries were already accepted, and each of them will arrive again.')}</Notice>
      ) : (
        <p>
          {t(
            'Every failing or cancelled delivery that matches the filters is sent again, oldest first, with a fresh set of attempts.',
          )}
        </p>
      )}
    </ReplayDialog>
  );
}
