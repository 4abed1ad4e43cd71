export interface Activity {
  at: string;
  delivered: number;
  failed: number;
  averageDurationMs: number | null;
}

/** The mean duration is weighted by each hour's attempts. */
export function sumUp(hours: Activity[]): Activity {
  const sum = (pick: (hour: Activity) => number): number => hours.reduce((total, hour) => total + pick(hour), 0);
  const attempts = sum((hour) => hour.delivered + hour.failed);
  const totalMs = sum((hour) => (hour.averageDurationMs ?? 0) * (hour.delivered + hour.failed));
  return {
    at: hours[0]?.at ?? '',
    delivered: sum((hour) => hour.delivered),
    failed: sum((hour) => hour.failed),
    averageDurationMs: attempts > 0 ? totalMs / attempts : null,
  };
}

/** Joins hours into spans that start on the viewer's clock: with 24, the viewer's days. */
export function inSpans(hours: Activity[], hoursPerSpan: number): Activity[] {
  const spans: Activity[][] = [];
  for (const hour of hours) {
    if (spans.length === 0 || new Date(hour.at).getHours() % hoursPerSpan === 0) spans.push([]);
    spans.at(-1)?.push(hour);
  }
  return spans.map(sumUp);
}

/** The top of an axis: a round number whose half is round too. */
export function axisTop(highest: number): number {
  const magnitude = 10 ** Math.floor(Math.log10(Math.max(highest, 1)));
  const steps = magnitude === 1 ? [2, 4, 6, 8] : [1, 1.2, 1.6, 2, 3, 4, 6, 8];
  return (steps.find((step) => step * magnitude >= highest) ?? 10) * magnitude;
}
