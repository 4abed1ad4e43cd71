import { mark, paint, printable } from '../terminal.js';

/** What happens while listening. With --json, each is printed as it is, one a line. */
export type Happening =
  | { kind: 'ready'; account: string; forwardTo: string; secret: string; live: boolean; resumed: boolean }
  | { kind: 'forwarded'; id: string; type: string; test: boolean; statusCode: number; durationMs: number }
  | { kind: 'notice'; message: string };

function inWords(happening: Happening): string {
  if (happening.kind === 'notice') return paint('yellow', `! ${printable(happening.message)}`);
  if (happening.kind === 'ready') {
    const { account, forwardTo, secret, live, resumed } = happening;
    const events = live ? 'live and test events' : 'test events';
    return `Forwarding the ${events} of ${printable(account)} to ${printable(forwardTo)}${resumed ? ', from where it stopped' : ''}.
Signing secret: ${paint('bold', printable(secret))}
Ready. Make an event with "arauto trigger", and stop with Ctrl-C.\n`;
  }
  const { id, type, test, statusCode, durationMs } = happening;
  const time = new Date().toTimeString().slice(0, 8);
  const details = paint('dim', `${printable(id)}  ${durationMs} ms`);
  return `${paint('dim', time)} ${mark(statusCode < 300)} ${statusCode} ${printable(type).padEnd(24)} ${details}${test ? '' : '  live'}`;
}

export const printer =
  (asJson = false) =>
  (happening: Happening): void =>
    console.log(asJson ? JSON.stringify(happening) : inWords(happening));
