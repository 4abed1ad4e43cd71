import { CONTENDERS } from './contenders/index.js';
import { median } from './harness/rig.js';

export const shown = (value) => value.toLocaleString('en-US', { maximumSignificantDigits: value < 10 ? 2 : 3 });

function cell(values) {
  if (!values) return '';
  return values.length === 1
    ? shown(values[0])
    : `${shown(median(values))} (${shown(Math.min(...values))}–${shown(Math.max(...values))})`;
}

/** Markdown: medians, with the lowest and highest round. `results` maps a measure to each contender's values. */
export function table(results) {
  const names = Object.keys(CONTENDERS).filter((name) => [...results.values()].some((values) => values[name]));
  const row = (cells) => `| ${cells.join(' | ')} |`;
  const head = ['Measure', ...names.map((name) => CONTENDERS[name].title)];
  const rows = [...results].map(([measure, values]) => [measure, ...names.map((name) => cell(values[name]))]);
  return [head, head.map(() => '---'), ...rows].map(row).join('\n');
}

/** An SVG of bars, one group for each measure. */
export function chart(results) {
  const shapes = [];
  let y = 0;
  for (const measure of results.keys()) {
    const most = Math.max(...Object.values(results.get(measure)).map(median));
    y += 34;
    shapes.push(`<text x="16" y="${y}" font-weight="600">${measure}</text>`);
    for (const [name, values] of Object.entries(results.get(measure))) {
      const width = Math.round((median(values) / most) * 460);
      const color = CONTENDERS[name].title.startsWith('Arauto') ? '#4f46e5' : '#a1a1aa';
      y += 26;
      shapes.push(
        `<text x="166" y="${y}" text-anchor="end">${CONTENDERS[name].title}</text>`,
        `<rect x="176" y="${y - 14}" width="${width}" height="18" rx="3" fill="${color}"/>`,
        `<text x="${184 + width}" y="${y}">${shown(median(values))}</text>`,
      );
    }
  }
  const frame = `xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 ${y + 20}" font-family="sans-serif" font-size="14" fill="#18181b"`;
  return `<svg ${frame}>\n<title>Deliveries a second</title>\n<rect width="100%" height="100%" fill="#fff"/>\n${shapes.join('\n')}\n</svg>\n`;
}
