import { Component, type ReactNode } from 'react';
import { t } from '../i18n';
import { Button } from './Button';
import { Empty } from './States';

/** Shows an error screen where a fault in rendering would leave a blank page. */
export class CrashGuard extends Component<{ children: ReactNode }, { hasCrashed: boolean }> {
  override state = { hasCrashed: false };

  static getDerivedStateFromError(): { hasCrashed: boolean } {
    return { hasCrashed: true };
  }

  override render(): ReactNode {
    if (!this.state.hasCrashed) return this.props.children;
    return (
      <div className="page" role="alert">
        <Empty
          icon="alert"
          title={t('This page ran into a problem')}
          action={<Button onClick={() => location.reload()}>{t('Reload the page')}</Button>}
        >
          {t('Your webhooks are not affected.')}
        </Empty>
      </div>
    );
  }
}
