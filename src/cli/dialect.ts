import { readFileSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { loadConfig } from '../config/config.js';
import { messageOf } from '../core/errors.js';
import { parseJson } from '../core/json.js';
import { isoTime, SECOND_MS } from '../core/time.js';
import { signMessage } from '../dialects/brand.js';
import type { CataloguedBrand } from '../dialects/catalog.js';
import { type Message, notInCatalog } from '../dialects/dialect.js';
import { Rehearsal, type RehearsedEvent } from '../publishing/rehearsal.js';
import { brandOfDialect } from './brand.js';
import { setting } from './options.js';
import { usableSecret } from './receiver.js';
import { paint, printable } from './terminal.js';

interface DialectFlags {
  secret: string;
  reports?: string;
  config?: string;
  timestamp?: number;
  json?: boolean;
}

/** It is base64, so that it also serves the standard dialect. */
const SAMPLE_SECRET = 'sampleSecret';

const note = (text: string): void => console.error(printable(text));

const sampleEvents = ({ catalog }: CataloguedBrand): RehearsedEvent[] =>
  [...catalog.values()].map(({ reportType, name, body, eventId }) => ({
    reportType,
    name,
    body,
    eventId,
    test: false,
  }));

function print(
  brand: CataloguedBrand,
  event: RehearsedEvent,
  signing: Pick<Message, 'secret' | 'nowMs'>,
  json = false,
): void {
  const { reportType, name, eventId } = event;
  const { headers, body } = signMessage(brand, { ...event, ...signing, deliveryId: crypto.randomUUID(), attempt: 1 });
  if (!brand.catalog.has(name)) note(`${reportType}: ${notInCatalog(name)}`);
  if (json) {
    console.log(JSON.stringify({ type: reportType, name, eventId, headers, body }));
    return;
  }
  console.log(paint('bold', `# ${name} (${reportType})`));
  for (const [header, value] of Object.entries(headers)) console.log(`${header}: ${printable(value)}`);
  // A pipe or a file gets the very bytes.
  console.log(`\n${process.stdout.isTTY ? body.split('\n').map(printable).join('\n') : body}\n`);
}

/** A line that fails is named, and the others go on. */
function rehearse(file: string, rehearsal: Rehearsal, nowMs: number, show: (event: RehearsedEvent) => void): void {
  for (const [at, line] of new TextDecoder().decode(readFileSync(file)).split('\n').entries()) {
    if (!line.trim()) continue;
    const place = `${file}, line ${at + 1}`;
    try {
      const { events, dropped, reason } = rehearsal.report(parseJson(line), isoTime(nowMs));
      if (dropped.length > 0)
        note(`${place}: dropped ${dropped.join(', ')}. To keep a field, see extraFields and --config.`);
      if (reason) note(`${place}: ${reason}`);
      events.forEach(show);
    } catch (error) {
      note(`${place}: ${messageOf(error)}`);
      process.exitCode = 1;
    }
  }
}

async function showRequests(file: string, flags: DialectFlags): Promise<void> {
  const config = await loadConfig(flags.config);
  const brand = await brandOfDialect(file, config);
  const nowMs = flags.timestamp === undefined ? Date.now() : flags.timestamp * SECOND_MS;
  const signing = { secret: usableSecret(brand, flags.secret), nowMs };
  const show = (event: RehearsedEvent) => print(brand, event, signing, flags.json);
  if (flags.reports) return rehearse(flags.reports, new Rehearsal(config, brand), nowMs, show);
  sampleEvents(brand).forEach(show);
}

function unixTime(typed: string): number {
  if (!/^\d{1,11}$/.test(typed.trim())) throw new InvalidArgumentError('It takes Unix seconds, such as 1784817060.');
  return Number(typed);
}

export const dialectCommand = (): Command =>
  new Command('dialect')
    .description("print the requests that a dialect makes, to compare them with an old sender's")
    .argument('<file>', 'the ES module, or the name of a built-in dialect')
    .addOption(setting('--secret <secret>', 'sign with this').default(SAMPLE_SECRET))
    .option('--reports <file>', 'one report a line, as for POST /admin/v1/events, instead of the samples')
    .addOption(setting('--config <file>', "the server's config file, for its eventTypes and extraFields"))
    .option('--timestamp <seconds>', 'sign at this Unix time, and not now', unixTime)
    .option('--json', 'print one JSON object a line')
    .addHelpText(
      'after',
      `
It needs no server, and sends nothing. It exits 1 if the dialect has a mistake, or a report is refused.

Examples:
  arauto dialect acme.mjs
  arauto dialect acme.mjs --reports yesterday.jsonl --secret $SECRET --config arauto.json`,
    )
    .action(showRequests);
