import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import Database from 'better-sqlite3';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startArauto } from '../support/arauto.js';
import { describeWith } from '../support/programs.js';

const SDK = fileURLToPath(new URL('../../sdks/python', import.meta.url));
const TOOLS_PYTHON = fileURLToPath(new URL('../../.tools/python/bin/python', import.meta.url));
const PYTHON = existsSync(TOOLS_PYTHON) ? TOOLS_PYTHON : 'python3';
const INSTALL_TOOLS =
  'python3 -m venv .tools/python && .tools/python/bin/pip install -r sdks/python/requirements-dev.txt';
const ENVIRONMENT = { ...process.env, PYTHONPATH: join(SDK, 'src'), PYTHONDONTWRITEBYTECODE: '1', no_proxy: '*' };

/** What `describeWith` should ask for: Python, and whichever of `modules` it cannot import. */
function pythonWith(...modules) {
  const missing = modules.filter((name) => spawnSync(PYTHON, ['-c', `import ${name}`]).status !== 0);
  return {
    python3: 'apt-get install python3 python3-venv',
    ...Object.fromEntries(missing.map((name) => [`the Python package ${name}`, INSTALL_TOOLS])),
  };
}

function run(program, args, { cwd = SDK, env = {} } = {}) {
  return promisify(execFile)(program, args, { cwd, env: { ...ENVIRONMENT, ...env } });
}

function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'arauto-python-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

let arauto: Awaited<ReturnType<typeof startArauto>>;
beforeAll(async () => {
  arauto = await startArauto({ database: 'sqlite' });
});
afterAll(() => arauto?.stop());

describeWith(pythonWith(), 'the Python SDK', () => {
  const PASSED = /Ran [1-9]\d* tests.*\n\nOK\n/;

  it('verifies the shared vectors and retries against a mock, on the standard library alone', async () => {
    const { stderr } = await run(PYTHON, ['-S', '-m', 'unittest']);
    expect(stderr).toMatch(PASSED);
  });

  it('drives a real server', async () => {
    const env = { ARAUTO_URL: arauto.url, ARAUTO_ADMIN_KEY: arauto.adminKey };
    const { stderr } = await run(PYTHON, ['-S', '-m', 'unittest', 'tests.against_server'], { env });
    expect(stderr).toMatch(PASSED);
  });
});

describeWith(pythonWith('build', 'setuptools', 'pip'), 'the packed Python SDK', () => {
  const CONSUMER = `
import sys, arauto
from importlib import metadata, resources
assert arauto.__file__.startswith(sys.prefix)
assert resources.files("arauto").joinpath("py.typed").is_file()
assert metadata.version("arauto") == arauto.__version__ and not metadata.requires("arauto")
client = arauto.ArautoClient(api_key=sys.argv[1], base_url=sys.argv[2])
print(client.sandbox.pay_charge(client.sandbox.create_charge(amount=1050)["id"])["status"])
`;

  it('installs in an empty project and works there', async () => {
    const [source, project] = [temporaryFolder(), temporaryFolder()];
    const options = { cwd: project, env: { PYTHONPATH: '' } };
    const projectPython = join(project, 'venv/bin/python');
    for (const name of ['src', 'pyproject.toml', 'README.md', 'LICENSE']) {
      cpSync(join(SDK, name), join(source, name), { recursive: true });
    }
    await run(PYTHON, ['-m', 'build', '--no-isolation', '--outdir', project, source], options);
    const wheel = readdirSync(project).find((name) => name.endsWith('.whl'));
    await run(PYTHON, ['-m', 'venv', '--without-pip', 'venv'], options);
    await run(PYTHON, ['-m', 'pip', '--python', projectPython, 'install', '--no-index', wheel], options);

    const { keys } = await arauto.createTenant({ brand: 'moonip' });
    const { stdout } = await run(projectPython, ['-c', CONSUMER, keys.test, arauto.url], options);
    expect(stdout).toBe('paid\n');
  });
});

async function send(key, path, body, method = 'POST') {
  const response = await fetch(arauto.url + path, {
    method,
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  expect(response.ok, JSON.stringify(answer)).toBe(true);
  return answer;
}

async function startExample(secret) {
  const databaseFile = join(temporaryFolder(), 'receiver.sqlite3');
  const env = { ...ENVIRONMENT, WEBHOOK_SECRET: secret, PORT: '0', DATABASE_FILE: databaseFile };
  const child = spawn(PYTHON, [join(SDK, 'examples/receiver.py')], { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  let log = '';
  const origin = await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      log += chunk;
      const address = log.match(/Running on (http:\/\/127\.0\.0\.1:\d+)\s/);
      if (address) resolve(address[1]);
    });
    exited.then(() => reject(new Error(log)), reject);
  });
  const database = new Database(databaseFile);
  onTestFinished(() => void database.close());
  return { url: `${origin}/webhooks`, database };
}

/** A tenant with one endpoint, served by the example. */
async function openShop(brand, events) {
  const { id, keys } = await arauto.createTenant({ brand });
  // The example needs its secret before it has a port, so the URL is set afterwards.
  const endpoint = await send(keys.live, '/v1/webhooks/endpoints', { url: arauto.url, events });
  const path = `/v1/webhooks/endpoints/${endpoint.id}`;
  const { url, database } = await startExample(endpoint.secret);
  await send(keys.live, path, { url }, 'PATCH');

  const headers = { authorization: `Bearer ${keys.live}` };
  const get = async (route) => (await fetch(arauto.url + route, { headers })).json();
  return {
    database,
    call: (action) => send(keys.live, `${path}/${action}`, {}),
    replay: (status) => send(keys.live, '/v1/webhooks/deliveries/replay-bulk', { status }),
    pay: (charge) => send(arauto.adminKey, '/admin/v1/events', { tenant: id, type: 'charge.paid', data: charge }),
    shipments: () => database.prepare('SELECT charge_id FROM shipments').pluck().all(),
    async expectAnswers(...expected) {
      const answers = async () => {
        const { data } = await get('/v1/webhooks/deliveries');
        const { logs } = await get(`/v1/webhooks/deliveries/${data[0].id}`);
        return logs.map((log) => (log.statusCode === 200 ? JSON.parse(log.responseBody).outcome : log.statusCode));
      };
      await expect.poll(answers, { timeout: 30_000 }).toEqual(expected);
    },
  };
}

describeWith(pythonWith('flask'), 'the Flask example', () => {
  it.each([
    ['moonip', ['charge.paid', 'med.resolved']],
    ['moneyfly', ['deposit.paid']],
    ['standard', ['charge.paid']],
  ])('passes the check-up, sets tests aside and handles a repeat once: %s', async (brand, events) => {
    const shop = await openShop(brand, events);
    const { passed, checks } = await shop.call('check');
    expect(checks.filter((check) => !check.passed)).toEqual([]);
    expect(passed).toBe(true);
    expect(JSON.parse((await shop.call('test')).responseBody)).toEqual({ outcome: 'test' });

    await shop.pay({ id: 'ch_1', amount: 1050 });
    await shop.expectAnswers('handled');
    await shop.replay('DELIVERED');
    await shop.expectAnswers('handled', 'duplicate');
    expect(shop.shipments()).toEqual(['ch_1']);
  });

  it('does the work on the retry when it failed the first time', async () => {
    const shop = await openShop('moneyfly', ['deposit.paid']);
    shop.database.exec('ALTER TABLE shipments RENAME TO away');
    await shop.pay({ id: 'ch_1', amount: 1050 });
    await shop.expectAnswers(500);

    shop.database.exec('ALTER TABLE away RENAME TO shipments');
    await shop.replay('FAILED');
    await shop.expectAnswers(500, 'handled');
    expect(shop.shipments()).toEqual(['ch_1']);
  });
});
