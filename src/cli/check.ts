import { Command } from 'commander';
import { configureBrand, loadConfig } from '../config/config.js';
import { SetupError } from '../core/errors.js';
import { DIALECTS, headerWord } from '../dialects/brand.js';
import type { CataloguedBrand } from '../dialects/catalog.js';
import { spelled } from '../dialects/catalog.js';
import { type Check, checkReceiver } from '../features/endpoints/check-up.js';
import { brandOfDialect } from './brand.js';
import { nameList, setting } from './options.js';
import { receiverAt, usableSecret } from './receiver.js';
import { mark, paint, printable } from './terminal.js';

interface CheckFlags {
  secret: string;
  brand?: string;
  dialect?: string;
  name?: string;
  config?: string;
  events?: string[];
  json?: boolean;
}

async function brandOf(flags: CheckFlags): Promise<CataloguedBrand> {
  const config = await loadConfig(flags.config);
  const { brands, defaultBrand } = config;
  const named = flags.brand === undefined ? defaultBrand : brands.get(flags.brand.trim().toLowerCase());
  const brand = flags.dialect ? await brandOfDialect(flags.dialect, config) : named;
  if (!brand) {
    throw new SetupError(
      `--brand must be one of ${[...brands.keys()].join(', ')}. For another gateway, add its --name to its dialect, or pass the --config that defines it.`,
    );
  }
  const name = flags.name?.trim() ?? brand.name;
  if (!headerWord(name)) throw new SetupError('--name needs a letter or digit, because it goes into header names');
  return configureBrand(brand.id, { ...brand, name }, brand.customTypes);
}

function report(checks: Check[], url: string, brand: CataloguedBrand): string {
  const failed = checks.filter(({ passed }) => !passed).length;
  const signature = brand.signing.signatureHeaders.join(' and ') || 'no header';
  return [
    `Checking ${printable(url)}, with test deliveries signed in ${signature}\n`,
    ...checks.map(({ name, passed, advice }) => `${mark(passed)} ${name}${advice ? `\n    ${printable(advice)}` : ''}`),
    '',
    failed > 0
      ? paint('red', `${failed} of ${checks.length} checks failed.`)
      : paint('green', `All ${checks.length} checks passed.`),
  ].join('\n');
}

async function check(url: string, flags: CheckFlags): Promise<void> {
  const brand = await brandOf(flags);
  const names = (flags.events ?? []).map((name) => spelled(brand, name));
  const unknown = names.find((name) => !brand.catalog.has(name));
  if (unknown)
    throw new SetupError(`${brand.name} sends no ${unknown}. --events takes ${[...brand.catalog.keys()].join(', ')}.`);
  const secrets = { secret: usableSecret(brand, flags.secret) };
  const receiver = receiverAt(url, "The receiver's URL");
  const result = await checkReceiver({ ...receiver, brand, secrets }, names).finally(() => receiver.sender.close());
  const { passed, checks } = result;
  const { displayUrl } = receiver.target;
  if (!passed) process.exitCode = 1;
  if (flags.json) return console.log(JSON.stringify(result));
  // Only a receiver that cannot be reached fails every check for one reason.
  const [reason, ...others] = new Set(checks.map(({ advice }) => advice));
  if (reason && others.length === 0) throw new SetupError(`Cannot reach ${displayUrl}. ${reason}`);
  console.log(report(checks, displayUrl, brand));
}

export const checkCommand = (): Command =>
  new Command('check')
    .description('try a receiver against the production checklist')
    .argument('<url>', 'the receiver, which may be local and use http')
    .addOption(setting('--secret <secret>', 'the secret that the receiver verifies with').makeOptionMandatory())
    .option('--brand <brand>', `${[...DIALECTS.keys()].join(', ')}, or a brand of --config (default: moonip)`)
    .addOption(
      setting('--dialect <file>', "the gateway's own dialect, instead of a brand. It is code, and is run here"),
    )
    .option('--name <name>', "the gateway's name in headers: Acme for X-Acme-Signature")
    .addOption(setting('--config <file>', "the server's config file, for its brands"))
    .option('--events <names>', 'what the receiver subscribes to; each signature scheme among them is tried', nameList)
    .option('--json', 'print the result as JSON')
    .addHelpText(
      'after',
      `
It needs no server, marks every delivery as a test, and exits 1 if any check fails.

Examples:
  arauto check localhost:3000/webhooks --secret $SECRET
  arauto check localhost:3000/webhooks --secret $SECRET --brand moneyfly --name Acme
  arauto check localhost:3000/webhooks --secret $SECRET --events charge.paid,med.resolved   # also sha256=`,
    )
    .action(check);
