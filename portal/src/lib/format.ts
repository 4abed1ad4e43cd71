import { locale } from '../i18n';

type Moment = string | number;

export function formatCount(count: number): string {
  return count.toLocaleString(locale());
}

/** Rounded down, so that one failure among thousands never reads as 100%. */
export function formatShare(part: number, whole: number): string {
  if (whole === 0) return '—';
  const share = Math.floor((part * 1000) / whole) / 1000;
  return share.toLocaleString(locale(), { style: 'percent', maximumFractionDigits: 1 });
}

export function formatMoney(cents: number, currency = 'BRL'): string {
  return (cents / 100).toLocaleString(locale(), { style: 'currency', currency });
}

export function formatDuration(ms: number | null): string {
  if (ms === null) return '—';
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return `${(ms / 1000).toLocaleString(locale(), { maximumFractionDigits: 1 })} s`;
}

export function formatDate(at: Moment, options: Intl.DateTimeFormatOptions): string {
  return new Date(at).toLocaleString(locale(), options);
}

export function formatTime(at: Moment): string {
  const year = new Date(at).getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return formatDate(at, {
    year,
    month: 'short',
    day: 'numeric',
    hour: '2-digit',
    minute: '2-digit',
    second: '2-digit',
  });
}

const UNIT_SECONDS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
  ['second', 1],
] as const;

export function formatRelative(at: Moment): string {
  const seconds = (new Date(at).getTime() - Date.now()) / 1000;
  const [unit, size] = UNIT_SECONDS.find(([, size]) => Math.abs(seconds) >= size) ?? UNIT_SECONDS[3];
  return new Intl.RelativeTimeFormat(locale(), { numeric: 'auto' }).format(Math.round(seconds / size), unit);
}

/** The first and last instants of these days in the viewer's zone, as the API takes them. An empty day gives none. */
export function periodOf(from: string, to: string): { since?: string; until?: string } {
  const instant = (day: string, time: string): string | undefined =>
    (day && new Date(`${day}T${time}`).toJSON()) || undefined;
  return { since: instant(from, '00:00:00.000'), until: instant(to, '23:59:59.999') };
}

/** As a `datetime-local` input holds it. Its first ten characters are the viewer's day. */
export function localTime(ms: number): string {
  return new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** As a person would type it into a field. */
export function formatAmount(cents: number): string {
  return (cents / 100).toLocaleString(locale(), { minimumFractionDigits: 2, useGrouping: false });
}

export function formatMinute(at: Moment): string {
  return formatDate(at, { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit' });
}
