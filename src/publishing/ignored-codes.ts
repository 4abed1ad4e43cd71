import type { IgnoredCode } from '../core/vocabulary.js';

const WORDING: [RegExp, IgnoredCode][] = [
  [/is silent/, 'silent'],
  [/sends no event/, 'no_event'],
  [/no longer pending/, 'not_pending'],
  [/already moved on|newer state|already at revision/, 'outdated'],
  [/refunded in full/, 'refunded_in_full'],
  [/gone back/, 'pix_returned'],
  [/did not pay the charge/, 'other_pix'],
  [/as cash or as a MED/, 'cash_or_med'],
];

/** A payment stores only the sentence that its report was answered with. A screen needs a code to translate. */
export const ignoredCodeOf = (reason: string): IgnoredCode =>
  WORDING.find(([words]) => words.test(reason))?.[1] ?? 'other';
