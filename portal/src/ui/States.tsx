import type { ReactNode } from 'react';
import type { Read } from '../api/queries';
import { t } from '../i18n';
import { explainError } from '../i18n/errors';
import { Button } from './Button';
import { Icon, type IconName } from './Icon';
import { Card, Page } from './Layout';
import { Notice } from './Notice';

interface EmptyProps {
  icon: IconName;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon, title, action, children }: EmptyProps): ReactNode {
  return (
    <div className="empty">
      <span className="emblem">
        <Icon name={icon} />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="skeleton" role="status" aria-label={t('Loading')}>
      <span />
      <span />
      <span />
      <span />
    </div>
  );
}

export function NotFound(): ReactNode {
  return (
    <Empty icon="search" title={t('Not found')}>
      {t('It may have been deleted, or the address may be wrong.')}
    </Empty>
  );
}

export function NoSuchPage({ home }: { home: string }): ReactNode {
  return (
    <Page title={t('Page not found')} back={[home, t('Overview')]}>
      <Card flush>
        <NotFound />
      </Card>
    </Page>
  );
}

interface LoadedProps<T> {
  query: Read<T>;
  children(data: T): ReactNode;
}

/** The loading and error states of a read. A refresh that fails leaves the last answer on screen, and says so. */
export function Loaded<T>({ query: { data, error, refetch }, children }: LoadedProps<T>): ReactNode {
  if (error?.status === 404) return <NotFound />;
  if (data !== undefined) {
    return (
      <>
        {error && (
          <Notice tone="warn" role="status" title={t('This may be out of date')}>
            {explainError(error)}
          </Notice>
        )}
        {children(data)}
      </>
    );
  }
  if (!error) return <Loading />;
  return (
    <div role="alert">
      <Empty
        icon="alert"
        title={t('This could not be loaded')}
        action={<Button onClick={() => refetch()}>{t('Try again')}</Button>}
      >
        {explainError(error)}
      </Empty>
    </div>
  );
}
