import { readFileSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { present } from '../core/collections.js';
import { invalid, messageOf, SetupError } from '../core/errors.js';
import { DAY_MS } from '../core/time.js';
import { validator } from '../core/validation.js';
import { type Brand, createBrand, DIALECTS, type DialectName, headerWord } from '../dialects/brand.js';
import { type CustomType, type Sample, samplesOf } from '../dialects/catalog.js';
import { PAYOUT_TYPES } from '../payments/facts.js';
import { ALERT_TYPES } from './alert-types.js';
import { type BrandFile, ConfigFile, DEFAULT_ALERTS, DEFAULT_LIMITS, type Limits } from './schema.js';

export interface ConfiguredBrand extends Brand {
  customTypes: ReadonlyMap<string, CustomType>;
  /** Every name that an endpoint can subscribe to, with an example. */
  catalog: ReadonlyMap<string, Sample>;
}

export interface Config {
  brands: ReadonlyMap<string, ConfiguredBrand>;
  defaultBrand: ConfiguredBrand;
  /** The standard brand with the alerts as its only events. */
  operatorBrand: ConfiguredBrand;
  customTypes: ReadonlyMap<string, CustomType>;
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

function configureBrand(
  id: string,
  file: BrandFile,
  customTypes: Config['customTypes'],
  folder: string,
): ConfiguredBrand {
  const field = `brands.${id}`;
  const dialect = file.dialect ?? (Object.hasOwn(DIALECTS, id) ? (id as DialectName) : undefined);
  if (!dialect) throw invalid(`${field}.dialect`, `is required: one of ${Object.keys(DIALECTS).join(', ')}`);
  const retired = file.retiredEvents && {
    retiredEvents: Object.fromEntries(named(`${field}.retiredEvents`, file.retiredEvents)),
  };
  const brand = createBrand(id, { ...file, ...retired, dialect, logo: inlineLogo(`${field}.logo`, file.logo, folder) });
  if (!headerWord(brand.name))
    throw invalid(`${field}.name`, 'needs a Latin letter or a digit, because it goes into header names');

  const builtIn = samplesOf(brand, new Map());
  for (const type of customTypes.keys()) {
    if (builtIn.has(type) || PAYOUT_TYPES.some((known) => known === type))
      throw invalid(`eventTypes.${type}`, 'is a built-in name');
  }
  const catalog = samplesOf(brand, customTypes);
  for (const name of Object.keys(brand.retiredEvents)) {
    if (!catalog.get(name)?.retired) {
      throw invalid(
        `${field}.retiredEvents.${name}`,
        'must be an unused name that maps to an event of the moonip dialect',
      );
    }
  }
  return { ...brand, customTypes, catalog };
}

/** Checks a config file's content, and fills in what it leaves out. Paths in it start from `folder`. */
export function createConfig(content: unknown = {}, folder = '.'): Config {
  const file = readConfigFile(content);
  const customTypes = new Map(
    named('eventTypes', file.eventTypes).map(([type, description]) => [type, { description }]),
  );
  const files = new Map([
    ...Object.keys(DIALECTS).map((id): [string, BrandFile] => [id, {}]),
    ...named('brands', file.brands),
  ]);
  const brands = new Map([...files].map(([id, brand]) => [id, configureBrand(id, brand, customTypes, folder)]));
  const defaultBrand = brands.get(file.defaultBrand ?? 'moonip');
  if (!defaultBrand) throw invalid('defaultBrand', `must be one of ${[...brands.keys()].join(', ')}`);

  const standard = present(brands.get('standard'), 'The standard brand');
  const alertCatalog = new Map([...samplesOf(standard, ALERT_TYPES)].filter(([name]) => ALERT_TYPES.has(name)));
  return {
    brands,
    defaultBrand,
    operatorBrand: { ...standard, customTypes: ALERT_TYPES, catalog: alertCatalog },
    customTypes,
    retentionMs: Math.round((file.retentionDays ?? 90) * DAY_MS),
    limits: { ...DEFAULT_LIMITS, ...file.limits },
    alerts: { ...DEFAULT_ALERTS, ...file.alerts },
    portalOrigins: (file.portalOrigins ?? []).map((origin) => origin.replace(/\/$/, '')),
  };
}

export function loadConfig(path: string | undefined): Config {
  if (!path) return createConfig();
  try {
    return createConfig(
      JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path))),
      dirname(path),
    );
  } catch (error) {
    throw new SetupError(`Cannot use the config file ${path}: ${messageOf(error)}`);
  }
}
