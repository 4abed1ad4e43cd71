import { styleText } from 'node:util';

/** Colours text for a terminal, and leaves it plain for a pipe or under NO_COLOR. */
export const paint = (style: Parameters<typeof styleText>[0], text: string): string =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;

/** Somebody else's text, without the control characters that would let it steer the terminal. */
export const printable = (text: string): string =>
  text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const mark = (passed: boolean): string => (passed ? paint('green', '✔') : paint('red', '✘'));

/** Resolves at Ctrl-C or SIGTERM. It goes on listening: npm repeats a Ctrl-C, which must not cut the stop short. */
export const stopSignal = (): Promise<NodeJS.Signals> =>
  new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, resolve);
  });
