import { type ReactNode, useEffect, useState } from 'react';
import { language, t } from '../i18n';
import { asLastSeen, Link } from '../lib/router';
import { theme } from '../lib/theme';
import { CrashGuard } from './CrashGuard';
import { Select } from './Fields';
import { Icon, type IconName } from './Icon';

function Preferences(): ReactNode {
  return (
    <div className="preferences">
      <Select
        bare
        label={t('Language')}
        value={language.get()}
        onChange={language.set}
        options={[
          ['pt-BR', 'Português'],
          ['en', 'English'],
        ]}
      />
      <Select
        bare
        label={t('Theme')}
        value={theme.get()}
        onChange={theme.set}
        options={[
          ['system', t('Auto')],
          ['light', t('Light')],
          ['dark', t('Dark')],
        ]}
      />
    </div>
  );
}

function useTitle(title: string): void {
  useEffect(() => {
    document.title = title;
  }, [title]);
}

export interface Section {
  to: string;
  label: string;
  icon: IconName;
  /** Coming back finds the page as it was left. */
  keepsQuery?: boolean;
}

interface ShellProps {
  name: string;
  detail: string;
  logo?: string | null;
  sections: Section[];
  /** The `to` of the section on screen. */
  current: string;
  /** Stands above every page. */
  toolbar?: ReactNode;
  footer?: ReactNode;
  children: ReactNode;
}

/** A phone's bar has room for this many sections, besides the button that shows the rest. */
const BAR_SECTIONS = 4;

function Navigation({ sections, current }: Pick<ShellProps, 'sections' | 'current'>): ReactNode {
  const [expandedOn, setExpandedOn] = useState<string>();
  const isExpanded = expandedOn === current;
  const isTucked = (position: number): boolean => !isExpanded && position >= BAR_SECTIONS;
  return (
    <nav aria-label={t('Sections')}>
      {sections.map(({ to, label, icon, keepsQuery }, position) => (
        <Link
          key={to}
          to={keepsQuery ? asLastSeen(to) : to}
          className={isTucked(position) ? 'tucked' : undefined}
          aria-current={to === current ? 'page' : undefined}
        >
          <Icon name={icon} />
          {label}
        </Link>
      ))}
      {sections.length > BAR_SECTIONS && (
        <button
          type="button"
          aria-expanded={isExpanded}
          onClick={() => setExpandedOn(isExpanded ? undefined : current)}
        >
          <Icon name={isExpanded ? 'close' : 'more'} />
          {isExpanded ? t('Less') : t('More')}
        </button>
      )}
    </nav>
  );
}

export function Shell({ name, detail, logo, sections, current, toolbar, footer, children }: ShellProps): ReactNode {
  useTitle([sections.find(({ to }) => to === current)?.label, name].filter(Boolean).join(' · '));
  return (
    <div className="shell">
      <header className="sidebar">
        <button type="button" className="skip" onClick={() => document.querySelector<HTMLElement>('main h1')?.focus()}>
          {t('Skip to content')}
        </button>
        <div className="brand">
          {logo ? (
            <img src={logo} alt="" />
          ) : (
            <span className="monogram" aria-hidden="true">
              {[...name][0]}
            </span>
          )}
          <div>
            <strong>{name}</strong>
            <span>{detail}</span>
          </div>
        </div>
        <Navigation sections={sections} current={current} />
      </header>
      <main>
        {toolbar}
        <CrashGuard key={current}>{children}</CrashGuard>
      </main>
      <footer className="sidebar-foot">
        {footer}
        <Preferences />
      </footer>
    </div>
  );
}

/** A page of its own, for someone who is not let in yet, or any more. */
export function Gate({ icon, title, children }: { icon: IconName; title: string; children: ReactNode }): ReactNode {
  useTitle(title);
  return (
    <main className="gate">
      <div className="card stack">
        <span className="emblem">
          <Icon name={icon} />
        </span>
        <h1>{title}</h1>
        {children}
      </div>
      <Preferences />
    </main>
  );
}
