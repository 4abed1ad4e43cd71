import type { ReactNode } from 'react';

const RING = 'M14.25 8a6.25 6.25 0 1 1-12.5 0 6.25 6.25 0 0 1 12.5 0Z';
const PATHS = {
  alert: 'M8 2 1.5 13.5h13L8 2ZM8 6.5v3M8 11.5v.01',
  back: 'M10 3.5 5.5 8l4.5 4.5',
  book: 'M8 4C6.5 2.8 4 2.6 1.75 3v9.5C4 12.1 6.5 12.3 8 13.5c1.5-1.2 4-1.4 6.25-1V3C12 2.6 9.5 2.8 8 4Zm0 0v9.5',
  chart: 'M2 2v12h12M5.5 11V8M9 11V4.5M12.5 11V6.5',
  check: 'm3 8.5 3.2 3.2L13 4.5',
  clock: `${RING}M8 4.75V8l2.25 1.5`,
  close: 'm4 4 8 8M12 4l-8 8',
  copy: 'M6.5 5.5h6a1 1 0 0 1 1 1v6a1 1 0 0 1-1 1h-6a1 1 0 0 1-1-1v-6a1 1 0 0 1 1-1ZM3 10.5a1 1 0 0 1-.5-1v-6a1 1 0 0 1 1-1h6a1 1 0 0 1 1 .5',
  done: `${RING}M5.25 8.25l2 2 3.5-4`,
  download: 'M8 2v8.5M4.5 7 8 10.5 11.5 7M2.5 13.5h11',
  exit: 'M6 2.5H3v11h3M10.5 5l3 3-3 3M13.5 8H6.5',
  external: 'M6.5 3H3v10h10V9.5M9.5 2.5h4v4M13.5 2.5 7.5 8.5',
  flask: 'M5.5 2h5M6.5 2v4.2l-3.7 6.3a1 1 0 0 0 .9 1.5h8.6a1 1 0 0 0 .9-1.5L9.5 6.2V2M4.4 10h7.2',
  forward: 'm6 3.5 4.5 4.5L6 12.5',
  inbox: 'M2 9l2-6h8l2 6v4H2ZM2 9h3.5l1 1.75h3L10.5 9H14',
  info: `${RING}M8 7.5V11M8 5v.01`,
  key: 'M13.5 5.75a3.25 3.25 0 1 1-6.5 0 3.25 3.25 0 0 1 6.5 0ZM7.95 8.05 2.5 13.5M4 12l1.5 1.5M5.75 10.25l1.5 1.5',
  list: 'M5.5 4h8M5.5 8h8M5.5 12h8M2.5 4v.01M2.5 8v.01M2.5 12v.01',
  lock: 'M3.5 7h9v6.5h-9ZM5.5 7V5a2.5 2.5 0 0 1 5 0v2',
  more: 'M2.5 4.5h11M2.5 8h11M2.5 11.5h11',
  pause: 'M5.5 3v10M10.5 3v10',
  pix: 'M8 1.75 14.25 8 8 14.25 1.75 8ZM4.5 5.25h1L8 7.5l2.5-2.25h1M4.5 10.75h1L8 8.5l2.5 2.25h1',
  plug: 'M5.75 1.75V5M10.25 1.75V5M3.5 5h9v2.5a4.5 4.5 0 0 1-9 0ZM8 12v2.25',
  plus: 'M8 3v10M3 8h10',
  replay: 'M2.5 2.75V6h3.25M2.8 6A5.6 5.6 0 1 1 2.6 9.5',
  search: 'M11.5 7a4.5 4.5 0 1 1-9 0 4.5 4.5 0 0 1 9 0ZM10.3 10.3l3.2 3.2',
  send: 'M14 2 2 6.75l5 2.25 2.25 5L14 2ZM7 9l7-7',
  shield: 'M8 1.75 2.75 3.5v4c0 3.2 2.2 5.6 5.25 6.75 3.05-1.15 5.25-3.55 5.25-6.75v-4ZM5.75 7.9l1.6 1.6 2.9-3.2',
  store: 'M2 6.5 3.25 2.5h9.5L14 6.5ZM3 6.5v7h10v-7M6.5 13.5V10h3v3.5',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): ReactNode {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
