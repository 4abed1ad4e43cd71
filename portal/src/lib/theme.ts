import { readableOn } from './color';
import { createSavedStore } from './store';

export type Theme = 'system' | 'light' | 'dark';
export const theme = createSavedStore<Theme>('localStorage', 'theme', 'system');

/** The least favourable ground that accent text stands on in each theme. */
const LIGHT_GROUND = '#e6e8ee';
const DARK_GROUND = '#2c3140';

export function applyBrand(color: string | null, logo: string | null): void {
  const { style } = document.documentElement;
  style.setProperty('--brand-on-light', color && readableOn(LIGHT_GROUND, color));
  style.setProperty('--brand-on-dark', color && readableOn(DARK_GROUND, color));
  if (logo) document.querySelector('link[rel=icon]')?.setAttribute('href', logo);
}
