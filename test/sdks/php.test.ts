import { execFile, spawn } from 'node:child_process';
import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import * as common from '../../src/http/schemas/common.js';
import * as deliveries from '../../src/http/schemas/deliveries.js';
import * as endpoints from '../../src/http/schemas/endpoints.js';
import * as payments from '../../src/http/schemas/payments.js';
import * as resources from '../../src/payments/schemas.js';
import { startArauto } from '../support/arauto.js';
import { describeWith } from '../support/programs.js';

const SDK = join(import.meta.dirname, '../../sdks/php');
const INSTALL = 'apt-get install php-cli php-curl php-sqlite3 php-zip phpunit composer';
const PATIENCE = { timeout: 30_000 };

describeWith({ php: INSTALL, phpunit: INSTALL, composer: INSTALL }, 'PHP SDK', () => {
  let arauto: Awaited<ReturnType<typeof startArauto>>;
  let project = '';
  let env = {};

  const run = (program, args, cwd = project, extraEnv = {}) =>
    new Promise<string>((resolve, reject) => {
      execFile(program, args, { cwd, env: { ...env, ...extraEnv } }, (error, stdout) =>
        error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
      );
    });

  /** Evaluates `$client->…` in the consumer's project, with the installed package. */
  async function sdk(key, call) {
    const code = `require 'vendor/autoload.php';
      $client = new Arauto\\ArautoClient(getenv('ARAUTO_API_KEY'), getenv('ARAUTO_URL'));
      echo json_encode($client->${call});`;
    return JSON.parse(await run('php', ['-r', code], project, { ARAUTO_API_KEY: key }));
  }

  async function startExample(name, secret) {
    const database = join(project, `${name}.sqlite`);
    const child = spawn('php', ['public/receiver.php'], {
      cwd: project,
      env: { ...env, WEBHOOK_SECRET: secret, PORT: '0', DATABASE_FILE: database },
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const exited = once(child, 'exit');
    onTestFinished(async () => {
      child.kill();
      await exited;
    });
    const log = [];
    createInterface(child.stderr).on('line', (line) => log.push(line));
    const logged = (text) => vi.waitFor(() => expect(log.join('\n')).toContain(text), PATIENCE);
    await logged('started');
    const query = `echo json_encode((new PDO("sqlite:$argv[1]"))->query($argv[2])->fetchAll(PDO::FETCH_NUM));`;
    return {
      url: `${log.join().match(/http:\/\/127\.0\.0\.1:\d+/)[0]}/webhooks`,
      logged,
      sql: async (statement) => JSON.parse(await run('php', ['-r', query, database, statement])),
    };
  }

  beforeAll(async () => {
    arauto = await startArauto({ database: 'sqlite' });
    project = mkdtempSync(join(tmpdir(), 'arauto-php-'));
    env = {
      ...process.env,
      ARAUTO_URL: arauto.url,
      ARAUTO_ADMIN_KEY: arauto.adminKey,
      COMPOSER_HOME: join(project, '.composer'),
      COMPOSER_ALLOW_SUPERUSER: '1',
      COMPOSER_NO_INTERACTION: '1',
      COMPOSER_NO_AUDIT: '1',
      no_proxy: '127.0.0.1',
    };
    // The README's steps, in an empty project with no registry.
    writeFileSync(join(project, 'composer.json'), JSON.stringify({ repositories: { packagist: false } }));
    await run('composer', ['archive', `--working-dir=${SDK}`, '--format=zip', `--dir=${project}/packages`]);
    await run('composer', ['config', 'repositories.arauto', 'artifact', './packages']);
    await run('composer', ['require', 'arauto/sdk']);
    cpSync(join(project, 'vendor/arauto/sdk/examples'), join(project, 'public'), { recursive: true });
  });

  afterAll(async () => {
    await arauto?.stop();
    if (project) rmSync(project, { recursive: true });
  });

  it.each(['unit', 'server'])('passes its %s tests', async (suite) => {
    expect(await run('phpunit', ['--testsuite', suite], SDK)).toMatch(/^OK \(\d+ tests/m);
  });

  it('packs only what a user needs', () => {
    const packed = readdirSync(join(project, 'vendor/arauto/sdk'));
    expect(packed.sort()).toEqual(['LICENSE', 'README.md', 'composer.json', 'examples', 'src']);
  });

  it("declares the fields that the server's schemas have", () => {
    const schemas = new Map();
    for (const [name, schema] of Object.entries({
      ...common,
      ...deliveries,
      ...endpoints,
      ...payments,
      ...resources,
    })) {
      if (schema.properties) schemas.set(schema.title ?? name, schema);
    }
    const source = readFileSync(join(SDK, 'src/Types.php'), 'utf8');
    const shapes = [...source.matchAll(/@phpstan-type (\w+) array\{([^@]*)\}/g)].filter(([, name]) =>
      schemas.has(name),
    );
    expect(shapes.length).toBeGreaterThan(25);
    // The one is always refused, the other is a second name for `chargeId`.
    const leftOut = ['SandboxCharge.webhook_url', 'SandboxPayout.webhook_url', 'MedCaseQuery.charge_id'];
    for (const [, name, shape] of shapes) {
      const { properties, required = [] } = schemas.get(name);
      const expected = Object.keys(properties)
        .filter((field) => !leftOut.includes(`${name}.${field}`))
        .map((field) => (required.includes(field) ? field : `${field}?`));
      const declared = shape.replaceAll(/\{[^}]*\}/g, '').match(/\w+\??(?=:)/g);
      expect(declared.sort(), name).toEqual(expected.sort());
    }
  });

  it.each([
    ['moonip', ['charge.paid', 'kyc.approved'], ['timestamped', 'legacy']],
    ['moneyfly', ['deposit.paid'], ['timestamped']],
    ['standard', ['charge.paid'], ['standard']],
  ])('has an example that passes the check-up and books a %s payment once', async (brand, events, schemes) => {
    const tenant = await arauto.createTenant({ brand });
    const call = (text) => sdk(tenant.keys.live, `webhooks->${text}`);
    // The receiver needs the secret before it has a port, so the endpoint starts at a stand-in URL.
    const { id, secret } = await call(
      `endpoints->create(['url' => '${arauto.url}', 'events' => ${JSON.stringify(events)}, 'mode' => 'all'])`,
    );
    const example = await startExample(brand, secret);
    await call(`endpoints->update('${id}', ['url' => '${example.url}'])`);

    const { passed, checks } = await call(`endpoints->check('${id}')`);
    expect(checks.filter((check) => !check.passed)).toEqual([]);
    expect(passed).toBe(true);
    expect(new Set(checks.map((check) => check.scheme))).toEqual(new Set(schemes));

    const scenario = await sdk(tenant.keys.test, `sandbox->runScenario('late-payment')`);
    await example.logged(`${scenario.events.at(-1).id}: set aside`);

    const report = { tenant: tenant.id, type: 'charge.paid', data: { id: 'ch_1', amount: 1050 } };
    await arauto.admin('POST', '/admin/v1/events', report);
    await example.logged(`handled ${events[0]}`);
    await vi.waitFor(async () => {
      const { replayed } = await call(`deliveries->replayBulk(['status' => 'DELIVERED', 'resourceId' => 'ch_1'])`);
      expect(replayed).toBe(1);
    }, PATIENCE);
    await example.logged(`repeat ${events[0]}`);
    expect(await example.sql('SELECT * FROM payments')).toEqual([['ch_1', 1050]]);
  });

  it('has an example that does the work on the retry when it failed the first time', async () => {
    const example = await startExample('retry', 'secret');
    const body = JSON.stringify({ event: 'deposit.paid', event_id: 'evt_1', internal_id: 'ch_1', amount_cents: 7 });
    const time = Math.floor(Date.now() / 1000);
    const digest = createHmac('sha256', 'secret').update(`${time}.${body}`).digest('hex');
    const headers = { 'Content-Type': 'application/json', 'X-Acme-Signature': `t=${time},v1=${digest}` };
    const deliver = async () => (await fetch(example.url, { method: 'POST', headers, body })).status;

    await example.sql('CREATE TABLE payments (wrong_column)');
    expect(await deliver()).toBe(500);
    await example.sql('DROP TABLE payments');
    expect([await deliver(), await deliver()]).toEqual([204, 204]);
    expect(await example.sql('SELECT * FROM payments')).toEqual([['ch_1', 7]]);
  });
});
