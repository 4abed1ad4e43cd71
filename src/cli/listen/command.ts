import { Command } from 'commander';
import { createConfig } from '../../config/config.js';
import { SetupError } from '../../core/errors.js';
import { type Brand, createBrand, DIALECTS } from '../../dialects/brand.js';
import { type Account, Api, type ApiFlags, apiKeyOption, urlOption } from '../api.js';
import { brandOfDialect } from '../brand.js';
import { oneOf, setting } from '../options.js';
import { receiverAt, usableSecret } from '../receiver.js';
import { stopSignal } from '../terminal.js';
import { Forwarder } from './forwarder.js';
import { printer } from './output.js';
import { defaultStateDir, type Position, StateFile } from './state.js';

interface ListenFlags extends ApiFlags {
  forwardTo: string;
  stateDir: string;
  secret?: string;
  dialect?: string;
  from?: 'now' | 'start';
  live?: boolean;
}

/** How long a stop waits for the receiver's answer. An event without one is sent again at the next start. */
const LAST_ANSWER_MS = 2000;

/** The server says which built-in dialect the account has. A gateway's own must be given as a file. */
async function signingBrand(
  { id, dialect: name, ...policy }: Account['brand'],
  file: string | undefined,
): Promise<Brand> {
  const dialect = file ? (await brandOfDialect(file, await createConfig())).dialect : DIALECTS.get(name);
  if (!dialect)
    throw new SetupError(
      `${policy.name} signs in a format of its own. Ask it for the file, and pass that as --dialect.`,
    );
  return createBrand(id, { ...policy, dialect });
}

async function listen(flags: ListenFlags, stopped: AbortSignal): Promise<void> {
  const { live = false, from } = flags;
  const receiver = receiverAt(flags.forwardTo, '--forward-to');
  stopped.addEventListener('abort', () => setTimeout(() => receiver.sender.close(), LAST_ANSWER_MS).unref());
  const api = new Api(flags, stopped);
  const { name: account, brand: described, mode } = await api.account();
  const brand = await signingBrand(described, flags.dialect);
  if (live && mode === 'test') throw new SetupError('A test key sees no live events. Pass a live key with --live.');

  const file = new StateFile(flags.stateDir, api);
  const saved = file.read();
  const ownSecret = saved?.secret ?? brand.dialect.newSecret();
  const secret = usableSecret(brand, flags.secret ?? ownSecret);
  const save = ({ cursor, done }: Position) => file.write({ secret: ownSecret, cursor, done });
  const resumed = from ? undefined : saved;
  const start = resumed ?? { cursor: from === 'start' ? undefined : (await api.feed('now')).nextCursor, done: 0 };
  save(start);

  const print = printer(flags.json);
  print({ kind: 'ready', account, forwardTo: receiver.target.displayUrl, secret, live, resumed: Boolean(resumed) });
  await new Forwarder({ api, receiver, brand, secret, stopped, live, save, print }).follow(start);
}

async function listenUntilStopped(flags: ListenFlags): Promise<void> {
  const stop = new AbortController();
  void stopSignal().then(() => stop.abort());
  await listen(flags, stop.signal).catch((error) => {
    if (!stop.signal.aborted) throw error;
  });
}

export const listenCommand = (): Command =>
  new Command('listen')
    .description("forward your account's events to a local receiver, with no tunnel")
    .requiredOption('--forward-to <url>', 'the receiver')
    .addOption(urlOption())
    .addOption(apiKeyOption())
    .addOption(setting('--secret <secret>', 'sign with this, and not with a secret of its own'))
    .addOption(setting('--dialect <file>', "the gateway's own dialect, if it has one. It is code, and is run here"))
    .option('--live', 'also forward live events (takes a live key)')
    .option('--from <place>', 'now or start, instead of where it stopped', oneOf(['now', 'start']))
    .addOption(
      setting('--state-dir <folder>', 'keeps its secret and its place').default(
        defaultStateDir(),
        '~/.local/state/arauto',
      ),
    )
    .option('--json', 'print one JSON object a line')
    .addHelpText(
      'after',
      `
It signs in your account's dialect, with a secret that it prints and keeps. While the receiver is down, events wait.

Examples:
  arauto listen --forward-to localhost:3000/webhooks --api-key ak_test_…
  arauto listen --forward-to localhost:3000/webhooks --url https://hooks.example.com --from now`,
    )
    .action(listenUntilStopped);
