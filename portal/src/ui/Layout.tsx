import { Fragment, type ReactNode, useEffect, useReducer, useRef, useState } from 'react';
import { t } from '../i18n';
import { formatDate, formatRelative, formatTime } from '../lib/format';
import { asLastSeen, Link } from '../lib/router';
import { Icon } from './Icon';

interface PageProps {
  title: ReactNode;
  subtitle?: ReactNode;
  badges?: ReactNode;
  back?: [to: string, label: string];
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, subtitle, badges, back, actions, children }: PageProps): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  // What a page load would do: start at the top, and have a screen reader say where we are.
  useEffect(() => {
    scrollTo(0, 0);
    if (document.hasFocus()) heading.current?.focus({ preventScroll: true });
  }, []);
  return (
    <div className="page">
      <header className="page-head">
        <div className="page-title">
          {back && (
            <Link to={asLastSeen(back[0])} className="back">
              <Icon name="back" />
              {back[1]}
            </Link>
          )}
          <div className="row">
            <h1 ref={heading} tabIndex={-1}>
              {title}
            </h1>
            {badges}
          </div>
          {subtitle && <p className="muted">{subtitle}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

interface CardProps {
  title?: string;
  actions?: ReactNode;
  /** For a table or list that runs from edge to edge. */
  flush?: boolean;
  children: ReactNode;
}

export function Card({ title, actions, flush, children }: CardProps): ReactNode {
  return (
    <section className="card" aria-label={title}>
      {title && (
        <header>
          <h2>{title}</h2>
          {actions && <div className="row">{actions}</div>}
        </header>
      )}
      <div className={flush ? 'card-flush' : 'card-body stack'}>{children}</div>
    </section>
  );
}

/** A fact without a value is left out. */
export function Facts({ facts }: { facts: [name: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="facts">
      {facts
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Figures({ figures }: { figures: [name: string, value: string, note?: ReactNode][] }): ReactNode {
  return (
    <dl className="figures">
      {figures.map(([name, value, note]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <strong>{value}</strong>
            {note && <span className="hint">{note}</span>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={formatDate(at, { dateStyle: 'full', timeStyle: 'long' })}>
      {formatTime(at)}
    </time>
  );
}

/** Lets a long URL wrap before a slash, rather than in the middle of a word. */
export function WrappingUrl({ url }: { url: string }): ReactNode {
  return url.split(/(?<=[^/:])(?=[/?])/).map((part, position) => (
    <Fragment key={position}>
      {position > 0 && <wbr />}
      {part}
    </Fragment>
  ));
}

export function LiveMark(): ReactNode {
  return <span className="live">{t('Live updates')}</span>;
}

/** Renders its component again every second, so that what it says about the time left stays true. */
export function useTick(): void {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, 1000);
    return () => clearInterval(timer);
  }, []);
}

export function RelativeTime({ at }: { at: string }): ReactNode {
  useTick();
  return (
    <time dateTime={at} title={formatTime(at)}>
      {formatRelative(at)}
    </time>
  );
}

const KEPT_END = 8;

/** An id or URL on one line. Where it does not fit it is cut in the middle, since its end is what tells it apart. */
export function Clipped({ text }: { text: string }): ReactNode {
  const letters = [...text];
  return (
    <span className="clipped" title={text} translate="no">
      <span>{letters.slice(0, -KEPT_END).join('')}</span>
      <span>{letters.slice(-KEPT_END).join('')}</span>
    </span>
  );
}

export function Chips({ items }: { items: string[] }): ReactNode {
  return (
    <span className="chips">
      {items.map((item) => (
        <code key={item}>{item}</code>
      ))}
    </span>
  );
}

interface FoldProps {
  summary: ReactNode;
  open?: boolean;
  /** Renders what it holds only while it is open, for a body that may be megabytes long. */
  lazy?: boolean;
  children: ReactNode;
}

export function Fold({ summary, open, lazy, children }: FoldProps): ReactNode {
  const [isOpen, setOpen] = useState(open);
  return (
    <details className="fold" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="forward" />
        {summary}
      </summary>
      <div className="stack">{(isOpen || !lazy) && children}</div>
    </details>
  );
}

interface TabsProps {
  label: string;
  /** The address of the tab on screen. */
  current: string;
  tabs: ([to: string, caption: string] | false)[];
}

export function Tabs({ label, current, tabs }: TabsProps): ReactNode {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs
        .filter((tab) => tab !== false)
        .map(([to, caption]) => (
          <Link key={to} to={to} aria-current={to === current ? 'page' : undefined}>
            {caption}
          </Link>
        ))}
    </nav>
  );
}
