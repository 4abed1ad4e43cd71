import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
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

const SDK = join(SDKS, 'python');
const TOOLS_PYTHON = join(SDKS, '../.tools/python/bin/python');
const PYTHON = existsSync(TOOLS_PYTHON) ? TOOLS_PYTHON : 'python3';
const INSTALL_TOOLS =
  'python3 -m venv .tools/python && .tools/python/bin/pip install -r sdks/python/requirements-dev.txt';
const ENVIRONMENT = { PYTHONPATH: join(SDK, 'src'), PYTHONDONTWRITEBYTECODE: '1' };

/** What `describeWith` should ask for: Python, and whichever of `modules` it cannot import. */
function pythonWith(...modules) {
  const missing = modules.filter((name) => spawnSync(PYTHON, ['-c', `import ${name}`]).status !== 0);
  return {
    python3: 'apt-get install python3 python3-venv',
    ...Object.fromEntries(missing.map((name) => [`the Python package ${name}`, INSTALL_TOOLS])),
  };
}

const arauto = sharedServer();

describeWith(pythonWith(), 'the Python SDK', () => {
  const PASSED = /Ran [1-9]\d* tests.*\n\nOK\n/;

  it('verifies the shared vectors and retries against a mock, on the standard library alone', async () => {
    const { stderr } = await run(PYTHON, ['-S', '-m', 'unittest'], { cwd: SDK, env: ENVIRONMENT });
    expect(stderr).toMatch(PASSED);
  });

  it('drives every route of a real server', async () => {
    const env = { ...ENVIRONMENT, ...arauto.env };
    const { stderr } = await callingEveryRoute(arauto, () =>
      run(PYTHON, ['-S', '-m', 'unittest', 'tests.against_server'], { cwd: SDK, env }),
    );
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

    const { keys } = await arauto.createTenant();
    const { stdout } = await run(projectPython, ['-c', CONSUMER, keys.test, arauto.url], options);
    expect(stdout).toBe('paid\n');
  });
});

describeWith(pythonWith('flask'), 'the Python SDK with Flask', () => {
  const command = [PYTHON, join(SDK, 'examples/receiver.py')];
  const start = (secret) => startExampleWithDatabase(command, secret, { env: ENVIRONMENT, table: 'shipments' });
  itHasASoundExample(arauto, start);
  itKeepsNoMarkOfFailedWork(arauto, start);
});
