import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import * as common from '../../src/http/schemas/common.js';
import * as deliveries from '../../src/http/schemas/deliveries.js';
import * as endpoints from '../../src/http/schemas/endpoints.js';
import * as overview from '../../src/http/schemas/overview.js';
import * as payments from '../../src/http/schemas/payments.js';
import * as replays from '../../src/http/schemas/replays.js';
import * as staff from '../../src/http/schemas/staff.js';
import * as resources from '../../src/payments/schemas.js';
import { describeWith } from '../support/programs.js';
import {
  callingEveryRoute,
  itHasASoundExample,
  itKeepsNoMarkOfFailedWork,
  run,
  SDKS,
  sharedServer,
  startExampleWithDatabase,
  temporaryFolder,
} from './support.js';

const SDK = join(SDKS, 'php');
const INSTALL = 'apt-get install php-cli php-curl php-sqlite3 php-zip phpunit composer';
const CONSUMER = `require 'vendor/autoload.php';
  $sandbox = (new Arauto\\ArautoClient($argv[1], $argv[2]))->sandbox;
  echo $sandbox->payCharge($sandbox->createCharge(['amount' => 1050])['id'])['status'];`;

describeWith({ php: INSTALL, phpunit: INSTALL, composer: INSTALL }, 'the PHP SDK', () => {
  const arauto = sharedServer();
  const project = temporaryFolder(afterAll);

  beforeAll(async () => {
    const env = {
      COMPOSER_HOME: join(project, '.composer'),
      COMPOSER_ALLOW_SUPERUSER: '1',
      COMPOSER_NO_INTERACTION: '1',
      COMPOSER_NO_AUDIT: '1',
    };
    const composer = (...args) => run('composer', args, { cwd: project, env });
    // The README's steps, in an empty project with no registry.
    writeFileSync(join(project, 'composer.json'), JSON.stringify({ repositories: { packagist: false } }));
    await composer('archive', `--working-dir=${SDK}`, '--format=zip', `--dir=${project}/packages`);
    await composer('config', 'repositories.arauto', 'artifact', './packages');
    await composer('require', 'arauto/sdk');
    cpSync(join(project, 'vendor/arauto/sdk/examples'), join(project, 'public'), { recursive: true });
  });

  async function passes(suite) {
    const { stdout } = await run('phpunit', ['--testsuite', suite], { cwd: SDK, env: arauto.env });
    expect(stdout).toMatch(/^OK \(\d+ tests/m);
  }

  it('passes its unit tests', () => passes('unit'));
  it('drives every route of a real server', () => callingEveryRoute(arauto, () => passes('server')));

  it('packs only what a user needs, and works where it is installed', async () => {
    const packed = readdirSync(join(project, 'vendor/arauto/sdk'));
    expect(packed.sort()).toEqual(['LICENSE', 'README.md', 'composer.json', 'examples', 'src']);
    const { keys } = await arauto.createTenant();
    const { stdout } = await run('php', ['-r', CONSUMER, keys.test, arauto.url], { cwd: project });
    expect(stdout).toBe('paid');
  });

  it("declares the fields that the server's schemas have", () => {
    const schemas = new Map();
    for (const [name, schema] of Object.entries({
      ...common,
      ...deliveries,
      ...endpoints,
      ...overview,
      ...payments,
      ...replays,
      ...staff,
      ...resources,
    })) {
      if (schema.properties) schemas.set(schema.title ?? name, schema);
    }
    const source = readFileSync(join(SDK, 'src/Types.php'), 'utf8');
    const shapes = [...source.matchAll(/@phpstan-type (\w+) array\{([^@]*)\}/g)].filter(([, name]) =>
      schemas.has(name),
    );
    expect(shapes.length).toBeGreaterThan(25);
    // A `webhook_url` is always refused, `charge_id` is a second name for `chargeId`, and `list` reads every page.
    const leftOut = [
      'SandboxCharge.webhook_url',
      'SandboxPayout.webhook_url',
      'MedCaseQuery.charge_id',
      'EndpointList.nextCursor',
    ];
    for (const [, name, shape] of shapes) {
      const { properties, required = [] } = schemas.get(name);
      const expected = Object.keys(properties)
        .filter((field) => !leftOut.includes(`${name}.${field}`))
        .map((field) => (required.includes(field) ? field : `${field}?`));
      const declared = shape.replaceAll(/\{[^}]*\}/g, '').match(/\w+\??(?=:)/g);
      expect(declared.sort(), name).toEqual(expected.sort());
    }
  });

  const start = (secret) =>
    startExampleWithDatabase(['php', 'public/receiver.php'], secret, { cwd: project, table: 'payments' });
  itHasASoundExample(arauto, start);
  itKeepsNoMarkOfFailedWork(arauto, start);
});
