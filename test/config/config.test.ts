import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createConfig, loadConfig } from '../../src/config/config.js';
import { loadKeys } from '../../src/config/keys.js';

function folderWith(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'arauto-config-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

const acme = (settings) => ({ brands: { acme: { dialect: 'moonip', ...settings } } });

describe('the config', () => {
  it('has three brands and the published limits by default', async () => {
    const { brands, defaultBrand, retentionMs, limits } = await loadConfig(undefined);
    expect([[...brands.keys()], defaultBrand.id, retentionMs]).toEqual([
      ['moonip', 'moneyfly', 'standard'],
      'moonip',
      90 * 86_400_000,
    ]);
    expect(limits).toMatchObject({ requestsPerSecond: 100, testsPerMinute: 60, endpointsPerTenant: 1000 });
  });

  it('fills a brand from its dialect, whatever the letter case and spaces', async () => {
    const brands = { ' ACME': { dialect: 'MoneyFly ', name: ' Acme ', timeoutSeconds: 3, color: null } };
    expect((await createConfig({ defaultBrand: 'Acme', brands })).defaultBrand).toMatchObject({
      id: 'acme',
      name: 'Acme',
      timeoutSeconds: 3,
      retryDelaysSeconds: [60, 300, 900, 3600, 21_600, 86_400],
      moveDeliveries: false,
    });
  });

  it('lets a built-in brand be adjusted', async () => {
    const { defaultBrand } = await createConfig({ brands: { moonip: { retiredEvents: { 'pix.in': 'charge.paid' } } } });
    expect([...defaultBrand.catalog.values()].filter(({ retired }) => retired)).toMatchObject([{ name: 'pix.in' }]);
  });

  it.each([
    [{ retention: 30 }, /^retention is not a known field; the fields are .*retentionDays/],
    [{ retentionDays: '90' }, /^retentionDays must be a number above 0/],
    [{ defaultBrand: 'acme' }, /^defaultBrand must be one of moonip, moneyfly, standard/],
    [{ limits: { reportBytes: 0 } }, /^limits.reportBytes must be a whole number from 1/],
    [{ limits: { reportDepth: 1000 } }, /^limits.reportDepth must be a whole number from 1 to 256/],
    [{ eventTypes: { 'charge.paid': 'Mine' } }, /^eventTypes.charge.paid is a built-in name/],
    [{ eventTypes: { 'deposit.paid': 'Mine' } }, /^eventTypes.deposit.paid is a built-in name/],
    [{ eventTypes: { nota: 5 } }, /^eventTypes.nota must be a description, or/],
    [{ eventTypes: { nota: { example: {} } } }, /^eventTypes.nota.description is required/],
    [{ eventTypes: { 'nota fiscal': 'Mine' } }, /^eventTypes.nota fiscal must be named with/],
    [{ eventTypes: { nota: 'One', Nota: 'Two' } }, /^eventTypes.Nota is there twice/],
    [acme({ dialect: undefined }), /^brands.acme.dialect is required/],
    [acme({ dialect: 'stripe' }), /^brands.acme.dialect must be one of/],
    [acme({ name: '***' }), /^brands.acme.name needs a Latin letter/],
    [acme({ retryDelaysSeconds: [5, -1] }), /^brands.acme.retryDelaysSeconds.1 must be a number of seconds/],
    [acme({ retiredEvents: { old: 'nothing' } }), /^brands.acme.retiredEvents.old must be an unused name/],
    [acme({ logo: 'https://shop.example/a.png' }), /^brands.acme.logo must be the path/],
  ])('refuses %j', (content, message) => expect(createConfig(content)).rejects.toThrow(message));

  it.each(['', '[]', '// ours\n{}'])('says what a file must hold that has only %j', async (text) => {
    const file = join(folderWith({ 'arauto.json': text }), 'arauto.json');
    await expect(loadConfig(file)).rejects.toThrow('must hold one JSON object');
  });

  it('is read from a file saved on Windows, with a logo beside it', async () => {
    const text = `\ufeff${JSON.stringify(acme({ logo: 'logo.SVG' }), null, 2).replaceAll('\n', '\r\n')}`;
    const folder = folderWith({ 'arauto.json': text, 'logo.SVG': '<svg/>' });
    expect((await loadConfig(join(folder, 'arauto.json'))).brands.get('acme').logo).toBe(
      `data:image/svg+xml;base64,${btoa('<svg/>')}`,
    );
  });

  it.each([
    ['missing.json', /missing.json: ENOENT/],
    ['broken.json', /broken.json: .*JSON/],
    ['latin1.json', /latin1.json: .*utf-8/],
  ])('names the file and the cause for %s', async (name, message) => {
    const latin1 = Buffer.from(JSON.stringify(acme({ name: 'São Pay' })), 'latin1');
    const folder = folderWith({ 'broken.json': '{"brands":{},}', 'latin1.json': latin1 });
    await expect(loadConfig(join(folder, name))).rejects.toThrow(message);
  });
});

describe('keys', () => {
  it('are made once in the data folder, for its owner alone', () => {
    const folder = join(folderWith(), 'data');
    const made = loadKeys('encryption', {}, folder);
    expect(made).toEqual([expect.stringMatching(/^[0-9a-f]{64}$/)]);
    expect(loadKeys('encryption', { ARAUTO_ENCRYPTION_KEY: ' ' }, folder)).toEqual(made);
    expect(statSync(join(folder, 'encryption-key')).mode & 0o777).toBe(0o600);
  });

  it('come from a variable as a list, newest first', () => {
    const keys = ['n'.repeat(24), 'o'.repeat(30)];
    expect(loadKeys('admin', { ARAUTO_ADMIN_KEY: ` ${keys.join(' , ')}\n` }, undefined)).toEqual(keys);
  });

  it.each([
    ['admin', {}, /^ARAUTO_ADMIN_KEY is required with PostgreSQL/],
    ['admin', { ARAUTO_ADMIN_KEY: 'short' }, /^Each key in ARAUTO_ADMIN_KEY must be 24 or more/],
    [
      'encryption',
      { ARAUTO_ENCRYPTION_KEY: 'g'.repeat(64) },
      /^Each key in ARAUTO_ENCRYPTION_KEY must be 64 hex digits$/,
    ],
  ])('of the kind %s are refused in %j', (kind, env, message) =>
    expect(() => loadKeys(kind, env, undefined)).toThrow(message),
  );
});
