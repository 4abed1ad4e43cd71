import { InvalidArgumentError, Option } from 'commander';
import { SetupError } from '../core/errors.js';
import type { StoreLocation } from '../store/store.js';

/** Of two spellings, the last names the variable. */
const variableOf = (flags: string): string =>
  `ARAUTO_${/.*--([\w-]+)/.exec(flags)?.[1]?.toUpperCase().replaceAll('-', '_')}`;

/** A flag with a value, which a variable can also set: `--data-dir` is ARAUTO_DATA_DIR. */
export const setting = (flags: string, description: string): Option =>
  new Option(flags, description).env(variableOf(flags));

/** A flag without a value. Commander would take ARAUTO_DEV=false for on, so its variable is read by `isOn`. */
export const toggle = (flag: string, description: string): Option =>
  new Option(flag, `${description} (env: ${variableOf(flag)})`);

export function isOn(flag: string, given: boolean | undefined): boolean {
  const variable = variableOf(flag);
  const value = process.env[variable]?.trim().toLowerCase() ?? '';
  if (given || ['1', 'true', 'yes', 'on'].includes(value)) return true;
  if (['', '0', 'false', 'no', 'off'].includes(value)) return false;
  throw new SetupError(`${variable} must be true or false`);
}

export const oneOf =
  (choices: readonly string[]) =>
  (typed: string): string => {
    const choice = typed.trim().toLowerCase();
    if (!choices.includes(choice)) throw new InvalidArgumentError(`It must be one of ${choices.join(', ')}.`);
    return choice;
  };

export const wholeNumber =
  (min: number, max: number) =>
  (typed: string): number => {
    const number = /^\d+$/.test(typed.trim()) ? Number(typed) : -1;
    if (number < min || number > max)
      throw new InvalidArgumentError(`It must be a whole number from ${min} to ${max}.`);
    return number;
  };

export const nameList = (typed: string): string[] => typed.match(/[^\s,]+/g) ?? [];

/** People type a local address as localhost:3000. */
export const withScheme = (typed: string): string =>
  typed.trim().replace(/^(?=(localhost|127\.0\.0\.1|\[::1\])([:/]|$))/i, 'http://');

/** An http or https URL that paths are appended to. */
export function baseUrl(typed: string): string {
  const url = URL.parse(withScheme(typed));
  if (!url || !/^https?:$/.test(url.protocol) || url.search || url.hash || url.username)
    throw new InvalidArgumentError('It must be a URL such as https://hooks.example.com.');
  return url.href.replace(/\/+$/, '');
}

export const DEFAULT_HOST = '127.0.0.1';
export const DEFAULT_PORT = 8470;

export interface StoreFlags {
  dataDir: string;
  databaseUrl?: string;
}

export const dataDirOption = (): Option =>
  setting('--data-dir <folder>', 'holds the SQLite database').default('./.arauto');
export const databaseUrlOption = (): Option => setting('--database-url <url>', 'use PostgreSQL 15+');

/** Commander would print a bad value with its password, so commands check a database's URL themselves. */
export const isPostgresUrl = (typed: string): boolean => /^\s*postgres(ql)?:\/\//i.test(typed);

export const dataDirOf = (location: StoreLocation): string | undefined =>
  'dataDir' in location ? location.dataDir : undefined;

export function locationOf({ dataDir, databaseUrl }: StoreFlags): StoreLocation {
  if (!databaseUrl) return { dataDir };
  if (!isPostgresUrl(databaseUrl)) throw new SetupError('--database-url must start with postgres://');
  return { databaseUrl: databaseUrl.trim() };
}
