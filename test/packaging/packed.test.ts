import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { newFolder } from '../cli/folder.js';
import { CHECKOUT, expectWorkingDemo, pack, run, startDemo } from './installed.js';

// The quick half, which needs no registry. install.slow.ts has npm do the installing.
it('runs from its packed file, with only the dependencies that it declares', async () => {
  const folder = newFolder();
  // A build would take dist/ away from the suites that run beside this one.
  const { filename, files } = await pack(folder, '--ignore-scripts');
  expect(
    files.filter(
      ({ path }) =>
        !/^(bin\/|dist\/|docs\/|src\/dialects\/module-types\.d\.ts$|package\.json$|sdks\/|LICENSE$|[A-Z]+\.md$)/.test(
          path,
        ),
    ),
  ).toEqual([]);
  await run(folder, ['tar', '-xzf', filename]);

  const { bin, dependencies } = JSON.parse(readFileSync(join(folder, 'package/package.json'), 'utf8'));
  for (const name of Object.keys(dependencies)) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(CHECKOUT, 'node_modules', name), link);
  }
  await expectWorkingDemo(startDemo(folder, process.execPath, join('package', bin.arauto)));
});

it('locks its dependencies without naming a registry', () => {
  const { packages } = JSON.parse(readFileSync(join(CHECKOUT, 'package-lock.json'), 'utf8'));
  expect(Object.keys(packages).filter((name) => packages[name].resolved)).toEqual([]);
});
