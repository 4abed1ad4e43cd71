import type { ReactNode } from 'react';
import type { ApiError } from '../api/client';
import { explainError, fieldError, type Reasons } from '../i18n/errors';
import { Icon } from './Icon';

export type Tone = 'good' | 'bad' | 'warn' | 'info' | 'neutral';

export function Badge({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return <span className={`badge ${tone}`}>{children}</span>;
}

const ICONS = { good: 'done', bad: 'alert', warn: 'alert', info: 'info', neutral: 'info' } as const;

interface NoticeProps {
  tone: Tone;
  title?: string;
  action?: ReactNode;
  role?: 'alert' | 'status';
  children?: ReactNode;
}

export function Notice({ tone, title, action, role, children }: NoticeProps): ReactNode {
  return (
    <div className={`notice ${tone}`} role={role}>
      <Icon name={ICONS[tone]} />
      <div className="notice-text">
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {action}
    </div>
  );
}

/** A ref for an error, which may otherwise appear in a closed section, or off a phone's screen. */
export function scrollIntoSight(element: Element | null): void {
  element?.closest('details')?.setAttribute('open', '');
  element?.scrollIntoView({ block: 'nearest' });
}

interface RefusalProps {
  error: ApiError | null;
  fields?: string[];
  reasons?: Reasons;
}

/** Why a request was refused, unless one of the form's `fields` already says so. */
export function Refusal({ error, fields = [], reasons }: RefusalProps): ReactNode {
  if (!error || fields.some((field) => fieldError(error, field))) return null;
  return (
    <div ref={scrollIntoSight}>
      <Notice tone="bad" role="alert">
        {explainError(error, reasons)}
      </Notice>
    </div>
  );
}
