import { type ReactNode, useEffect } from 'react';
import { language, t } from '../i18n';
import { Link } from '../lib/router';
import { theme } from '../lib/theme';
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
}

interface ShellProps {
  name: string;
  detail: string;
  logo?: string | null;
  sections: Section[];
  /** The `to` of the section on screen. */
  current: string;
  footer?: ReactNode;
  children: ReactNode;
}

export function Shell({ name, detail, logo, sections, current, footer, children }: ShellProps): ReactNode {
  useTitle([sections.find(({ to }) => to === current)?.label, name].filter(Boolean).join(' · '));
  return (
    <div className="shell">
      <header className="sidebar">
        <a className="skip" href="#content">
          {t('Skip to content')}
        </a>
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
        <nav aria-label={t('Sections')}>
          {sections.map(({ to, label, icon }) => (
            <Link key={to} to={to} aria-current={to === current ? 'page' : undefined}>
              <Icon name={icon} />
              {label}
            </Link>
          ))}
        </nav>
      </header>
      <main id="content">{children}</main>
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
