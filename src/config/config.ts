import { readFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { present } from '../core/collections.js';
import { invalid, messageOf, SetupError } from '../core/errors.js';
import { isObject } from '../core/json.js';
import { DAY_MS } from '../core/time.js';
import { validator } from '../core/validation.js';
import { type BrandSettings, createBrand, DIALECTS, headerWord } from '../dialects/brand.js';
import { type CataloguedBrand, withCatalog } from '../dialects/catalog.js';
import type { Dialect } from '../dialects/dialect.js';
import { loadDialect } from '../dialects/module.js';
import type { CustomType } from '../dialects/samples.js';
import { standard as standardDialect } from '../dialects/standard.js';
import { ACCOUNT_TYPES, type ResourceKind } from '../payments/facts.js';
import { PAYMENT_KINDS } from '../payments/kinds.js';
import { PublicCharge, PublicPayout } from '../payments/schemas.js';
import { ALERT_TYPES } from './alert-types.js';
import { type BrandFile, ConfigFile, DEFAULT_ALERTS, DEFAULT_LIMITS, EventTypeFile, type Limits } from './schema.js';

export interface Config {
  brands: ReadonlyMap<string, CataloguedBrand>;
  defaultBrand: CataloguedBrand;
  /** The standard brand with the alerts as its only events. */
  operatorBrand: CataloguedBrand;
  customTypes: ReadonlyMap<string, CustomType>;
  /** By kind of payment, the fields that are kept besides its allowlist. */
  extraFields: Partial<Record<ResourceKind, string[]>>;
  retentionMs: number;
  limits: Limits;
  alerts: typeof DEFAULT_ALERTS;
  portalOrigins: string[];
}

const NAME = /^[a-z0-9][a-z0-9_.-]{0,63}$/;
const IMAGE_TYPES: Record<string, string> = {
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
};

const REPORT_TYPES: string[] = [
  ...Object.values(PAYMENT_KINDS).flatMap(({ types }) => types),
  ...ACCOUNT_TYPES,
  'med.resolved',
];

const readConfigFile = validator(ConfigFile);

/** The entries of a section, under lower-case names. */
function named<T>(section: string, entries: Record<string, T> = {}): [string, T][] {
  const seen = new Set<string>();
  return Object.entries(entries).map(([typed, value]) => {
    const name = typed.trim().toLowerCase();
    if (!NAME.test(name))
      throw invalid(`${section}.${typed}`, 'must be named with letters, digits, dots, dashes or underscores');
    if (seen.has(name)) throw invalid(`${section}.${typed}`, 'is there twice: names ignore letter case and spaces');
    seen.add(name);
    return [name, value];
  });
}

/** The portal loads nothing from elsewhere, so a logo travels inside the API's answer. */
function inlineLogo(field: string, logo: string | undefined, folder: string): string | undefined {
  if (!logo || logo.startsWith('data:image/')) return logo;
  const type = IMAGE_TYPES[extname(logo).toLowerCase()];
  if (!type || logo.includes('://'))
    throw invalid(field, 'must be the path of an SVG, PNG, JPEG or WebP file, or a data: URL');
  return `data:${type};base64,${readFileSync(resolve(folder, logo), 'base64')}`;
}

const isPath = (dialect: string): boolean => /[./\\]/.test(dialect);

/** A built-in dialect by its name, or the operator's own by its path, which starts from `folder`. */
export async function findDialect(typed: string, folder = '.', field = 'The dialect'): Promise<Dialect> {
  if (isPath(typed)) return loadDialect(typed, folder);
  const builtIn = DIALECTS.get(typed.toLowerCase());
  if (builtIn) return builtIn;
  throw new SetupError(
    `${field} must be one of ${[...DIALECTS.keys()].join(', ')}, or the path of an ES module, such as ./acme.mjs`,
  );
}

export function configureBrand(
  id: string,
  settings: BrandSettings,
  customTypes: Config['customTypes'],
): CataloguedBrand {
  const field = `brands.${id}`;
  if (settings.name !== undefined && !headerWord(settings.name))
    throw invalid(`${field}.name`, 'needs a Latin letter or a digit, because it goes into header names');
  const brand = withCatalog(createBrand(id, settings), customTypes);
  for (const name of Object.keys(brand.retiredEvents)) {
    if (!brand.catalog.get(name)?.retired) {
      throw invalid(
        `${field}.retiredEvents.${name}`,
        'must be an unused name that maps to an event of the moonip dialect',
      );
    }
  }
  return brand;
}

async function readBrand(id: string, file: BrandFile, customTypes: Config['customTypes'], folder: string) {
  const field = `brands.${id}`;
  if (!file.dialect && !DIALECTS.has(id))
    throw invalid(
      `${field}.dialect`,
      `is required: one of ${[...DIALECTS.keys()].join(', ')}, or the path of an ES module`,
    );
  const dialect = await findDialect(file.dialect ?? id, folder, `${field}.dialect`);
  const retired = file.retiredEvents && {
    retiredEvents: Object.fromEntries(named(`${field}.retiredEvents`, file.retiredEvents)),
  };
  const logo = inlineLogo(`${field}.logo`, file.logo, folder);
  const settings = { ...file, ...retired, dialect, logo };
  const brand = configureBrand(id, settings, customTypes);
  for (const type of customTypes.keys()) {
    const meaning = brand.catalog.get(type);
    if (REPORT_TYPES.includes(type) || (meaning && !customTypes.has(meaning.reportType)))
      throw invalid(`eventTypes.${type}`, 'is a built-in name');
  }
  return brand;
}

function readEventType(type: string, given: unknown): CustomType {
  const prefix = `eventTypes.${type}`;
  if (typeof given !== 'string' && !isObject(given))
    throw invalid(prefix, 'must be a description, or { description, example }');
  return validator(EventTypeFile, { prefix })(typeof given === 'string' ? { description: given } : given);
}

function checkedExtraFields(extraFields: Config['extraFields'] = {}): Config['extraFields'] {
  for (const [kind, view] of [
    ['charge', PublicCharge],
    ['payout', PublicPayout],
  ] as const) {
    const own = { ...PAYMENT_KINDS[kind].schema.properties, ...view.properties };
    const taken = extraFields[kind]?.find((name) => Object.hasOwn(own, name));
    if (taken) throw invalid(`extraFields.${kind}`, `has ${taken}, which is one of a ${kind}'s own fields`);
  }
  return extraFields;
}

/** Checks a config file's content, and fills in what it leaves out. Paths in it start from `folder`. */
export async function createConfig(content: unknown = {}, folder = '.'): Promise<Config> {
  const file = readConfigFile(content);
  const customTypes = new Map(
    named('eventTypes', file.eventTypes).map(([type, given]) => [type, readEventType(type, given)]),
  );
  const files = new Map([
    ...[...DIALECTS.keys()].map((id): [string, BrandFile] => [id, {}]),
    ...named('brands', file.brands),
  ]);
  const brands = new Map<string, CataloguedBrand>();
  for (const [id, brand] of files) brands.set(id, await readBrand(id, brand, customTypes, folder));
  const defaultBrand = brands.get(file.defaultBrand ?? 'moonip');
  if (!defaultBrand) throw invalid('defaultBrand', `must be one of ${[...brands.keys()].join(', ')}`);

  const standard = present(brands.get('standard'), 'The standard brand');
  // Alerts are always in the standard dialect, even where the brand of that name has been given another.
  const alerting = withCatalog(
    standard.dialect === standardDialect ? standard : createBrand('standard', { dialect: standardDialect }),
    ALERT_TYPES,
  );
  const alertCatalog = new Map([...alerting.catalog].filter(([name]) => ALERT_TYPES.has(name)));
  return {
    brands,
    defaultBrand,
    operatorBrand: { ...alerting, catalog: alertCatalog },
    customTypes,
    extraFields: checkedExtraFields(file.extraFields),
    retentionMs: Math.round((file.retentionDays ?? 90) * DAY_MS),
    limits: { ...DEFAULT_LIMITS, ...file.limits },
    alerts: { ...DEFAULT_ALERTS, ...file.alerts },
    portalOrigins: (file.portalOrigins ?? []).map((origin) => origin.replace(/\/$/, '')),
  };
}

export async function loadConfig(path: string | undefined): Promise<Config> {
  if (!path) return createConfig();
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path));
    if (!text.trimStart().startsWith('{'))
      throw new Error('it must hold one JSON object, from { to }, without comments');
    return await createConfig(JSON.parse(text), dirname(path));
  } catch (error) {
    throw new SetupError(`Cannot use the config file ${path}: ${messageOf(error)}`);
  }
}
