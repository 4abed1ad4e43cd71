import type { ReactNode } from 'react';
import { t } from '../../i18n';
import { formatCount, formatDate, formatDuration } from '../../lib/format';
import { type Activity, axisTop } from './series';

interface ChartProps {
  spans: Activity[];
  hoursPerSpan: number;
}

interface FrameProps extends ChartProps {
  top: number;
  format(value: number): string;
  describe(span: Activity): string;
  bars?(span: Activity): ReactNode;
  children?: ReactNode;
}

const DAY = { month: 'short', day: 'numeric' } as const;
const CLOCK = { hour: '2-digit', minute: '2-digit' } as const;

function Frame({ spans, hoursPerSpan, top, format, describe, bars, children }: FrameProps): ReactNode {
  const when = ({ at }: Activity): string => formatDate(at, hoursPerSpan < 24 ? { ...DAY, ...CLOCK } : DAY);
  const ticks = spans.filter((_, index) =>
    [0, 1, 2, 3].some((n) => index === Math.round((n * (spans.length - 1)) / 3)),
  );
  return (
    <>
      <div className="chart" aria-hidden="true">
        <div className="chart-scale">
          <span>{format(top)}</span>
          <span>{format(top / 2)}</span>
          <span>0</span>
        </div>
        <div className="chart-plot">
          {children}
          {spans.map((span, index) => (
            <div key={span.at} className={index < spans.length / 2 ? 'chart-slot' : 'chart-slot late'}>
              {bars?.(span)}
              <div className="chart-tip">
                <strong>{when(span)}</strong>
                {describe(span)}
              </div>
            </div>
          ))}
        </div>
        <div className="chart-times">
          {ticks.map(({ at }) => (
            <span key={at}>{formatDate(at, hoursPerSpan === 1 ? CLOCK : DAY)}</span>
          ))}
        </div>
      </div>
      <ul className="unseen">
        {spans
          .filter(({ delivered, failed }) => delivered + failed > 0)
          .map((span) => (
            <li key={span.at}>
              {when(span)}: {describe(span)}
            </li>
          ))}
      </ul>
    </>
  );
}

export function AttemptsChart(props: ChartProps): ReactNode {
  const top = axisTop(Math.max(...props.spans.map(({ delivered, failed }) => delivered + failed)));
  const bar = (series: string, count: number): ReactNode =>
    count > 0 && <span className={`chart-bar series-${series}`} style={{ height: `${(100 * count) / top}%` }} />;
  return (
    <Frame
      {...props}
      top={top}
      format={formatCount}
      describe={({ delivered, failed }) => t('Delivered: {delivered} · Failed: {failed}', { delivered, failed })}
      bars={({ delivered, failed }) => (
        <>
          {bar('failed', failed)}
          {bar('delivered', delivered)}
        </>
      )}
    />
  );
}

export function LatencyChart(props: ChartProps): ReactNode {
  const durations = props.spans.map(({ averageDurationMs }) => averageDurationMs);
  const top = axisTop(Math.max(...durations.map((ms) => ms ?? 0)));
  // The line breaks where nothing was sent, and a span that stands alone is a dot.
  const isEmpty = (index: number): boolean => (durations[index] ?? null) === null;
  const points = durations.flatMap((ms, index) => (ms === null ? [] : [{ index, at: `${index + 0.5} ${top - ms}` }]));
  const line = points.map(({ index, at }) => `${isEmpty(index - 1) ? 'M' : 'L'}${at}`);
  const dots = points.filter(({ index }) => isEmpty(index - 1) && isEmpty(index + 1)).map(({ at }) => `M${at}h0`);
  return (
    <Frame {...props} top={top} format={formatDuration} describe={(span) => formatDuration(span.averageDurationMs)}>
      <svg viewBox={`0 0 ${durations.length} ${top}`} preserveAspectRatio="none" aria-hidden="true">
        <path className="chart-line" d={line.join('')} />
        <path className="chart-line dots" d={dots.join('')} />
      </svg>
    </Frame>
  );
}
