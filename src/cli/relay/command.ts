import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import type { Logger } from 'pino';
import { codeOf, messageOf, SetupError } from '../../core/errors.js';
import { SECOND_MS } from '../../core/time.js';
import { urlOption } from '../api.js';
import { createLog, logLevelOption } from '../log.js';
import { isPostgresUrl, setting } from '../options.js';
import { stopSignal } from '../terminal.js';
import { OUTBOX_SCHEMA, Outbox } from './outbox.js';
import { Reporter } from './reporter.js';

interface RelayFlags {
  sourceUrl?: string;
  url: string;
  logLevel: string;
  printSchema?: boolean;
}

const POLL_MS = 200;
const RETRY_MS = SECOND_MS;

/** Waits out a database or a server that is down. Only a mistake in its settings ends it early. */
async function relayUntil(stopped: AbortSignal, outbox: Outbox, reporter: Reporter, log: Logger): Promise<void> {
  let isRelaying = false;
  let trouble: string | undefined;
  while (!stopped.aborted) {
    try {
      if (!isRelaying) await reporter.checkAccess();
      const { acknowledged, refused, postponed } = await outbox.takeTurn((rows) => reporter.send(rows));
      if (!isRelaying) log.info('relaying');
      isRelaying = true;
      trouble = undefined;
      // The error may quote the report, so it stays in the table and out of the log.
      for (const { id } of refused) log.warn({ row: id }, 'refused: see the error column of this row');
      if (postponed.length > 0)
        log.error({ rows: postponed.length, first: postponed[0] }, "postponed: see the cause in Arauto's log");
      if (acknowledged.length > 0) log.debug({ rows: acknowledged.length }, 'sent');
      else if (refused.length + postponed.length === 0) await sleep(POLL_MS);
    } catch (error) {
      if (error instanceof SetupError) throw error;
      const cause = messageOf(error) || codeOf(error);
      if (cause !== trouble) log.error({ cause }, 'cannot relay, and tries again every second');
      isRelaying = false;
      trouble = cause;
      await sleep(RETRY_MS);
    }
  }
}

async function relay({ sourceUrl = '', url, logLevel, printSchema }: RelayFlags): Promise<void> {
  if (printSchema) return console.log(OUTBOX_SCHEMA);
  if (!isPostgresUrl(sourceUrl))
    throw new SetupError("Pass the gateway's database as --source-url postgres://…, or set ARAUTO_SOURCE_URL.");
  const key = process.env.ARAUTO_ADMIN_KEY?.split(',')[0]?.trim() ?? '';
  if (!/^[!-~]+$/.test(key)) throw new SetupError('Set ARAUTO_ADMIN_KEY to a key with the role publisher.');
  const stop = new AbortController();
  void stopSignal().then(() => stop.abort());
  const outbox = new Outbox(sourceUrl.trim());
  await relayUntil(stop.signal, outbox, new Reporter(url, key), createLog(logLevel)).finally(() => outbox.close());
}

export const relayCommand = (): Command =>
  new Command('relay')
    .description("send on the reports that a gateway inserts in its own PostgreSQL's transactions")
    .addOption(setting('--source-url <url>', "the gateway's PostgreSQL, which has the table arauto_outbox"))
    .addOption(urlOption())
    .addOption(logLevelOption())
    .option('--print-schema', 'print the SQL that makes the table')
    .addHelpText(
      'after',
      `
ARAUTO_ADMIN_KEY holds a key with the role publisher. Several relays may run on one table.

Examples:
  arauto relay --print-schema | psql "$GATEWAY_DATABASE"
  arauto relay --source-url "$GATEWAY_DATABASE" --url http://arauto.internal:8470`,
    )
    .action(relay);
