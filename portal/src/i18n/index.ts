import { createSavedStore } from '../lib/store';
import portuguese from './pt-BR.json';

export type Language = 'en' | 'pt-BR';
/** English text is its own key, so text without a translation does not compile. `|…` tells two uses of a word apart. */
export type Message = keyof typeof portuguese;

const spoken = navigator.languages.find((tag) => /^(pt|en)\b/i.test(tag)) ?? 'en';
export const language = createSavedStore<Language>('localStorage', 'language', /^pt/i.test(spoken) ? 'pt-BR' : 'en');

/** For dates and numbers: English keeps the browser's own region. */
export function locale(): string {
  return language.get() === 'en' && /^en/i.test(spoken) ? spoken : language.get();
}

export function t(message: Message, values: Record<string, string | number> = {}): string {
  const text = language.get() === 'en' ? message.replace(/\|.*/, '') : portuguese[message];
  return text.replace(/\{(\w+)\}/g, (slot, name: string) => values[name]?.toLocaleString(locale()) ?? slot);
}
