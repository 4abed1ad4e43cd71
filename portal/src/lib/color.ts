const MIN_CONTRAST = 4.5;

const channels = (hex: string): number[] => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16));
const toHex = (rgb: number[]): string => `#${rgb.map((c) => Math.round(c).toString(16).padStart(2, '0')).join('')}`;

function luminance(hex: string): number {
  const [red = 0, green = 0, blue = 0] = channels(hex)
    .map((c) => c / 255)
    .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** The WCAG contrast ratio of two #rrggbb colours. */
function contrast(first: string, second: string): number {
  const ratio = (luminance(first) + 0.05) / (luminance(second) + 0.05);
  return Math.max(ratio, 1 / ratio);
}

/** A brand may be any colour, so it is darkened or lightened just enough to be read as text on `ground`. */
export function readableOn(ground: string, color: string): string {
  const extreme = luminance(ground) > 0.5 ? 0 : 255;
  for (let share = 0; share < 1; share += 0.02) {
    const shade = toHex(channels(color).map((c) => c + (extreme - c) * share));
    if (contrast(shade, ground) >= MIN_CONTRAST) return shade;
  }
  return toHex([extreme, extreme, extreme]);
}
