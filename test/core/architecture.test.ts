import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import * as tables from '../../src/store/tables/index.js';

const SOURCE = fileURLToPath(new URL('../../src', import.meta.url));
const PAGE = readFileSync(new URL('../../docs/architecture.md', import.meta.url), 'utf8');
const section = (title) => PAGE.split(`\n## ${title}\n`)[1].split('\n## ')[0];
const LAYERS = [...section('Layers').matchAll(/^\| `([\w.]+)\/?` \|/gm)].map(([, name]) => name);

const IMPORTS = new Map(
  readdirSync(SOURCE, { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => {
      const paths = [...readFileSync(join(SOURCE, file), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)\.js'/g)];
      return [file, paths.map(([, path]) => join(dirname(file), `${path}.ts`))];
    }),
);

it('has no import that climbs the layers, or that joins two features', () => {
  expect(readdirSync(SOURCE).sort()).toEqual(LAYERS.toSorted());
  const isWrong = ([layer, part], [toLayer, toPart]) =>
    LAYERS.indexOf(toLayer) < LAYERS.indexOf(layer) || (layer === 'features' && toLayer === layer && toPart !== part);
  const wrong = [...IMPORTS].flatMap(([file, imports]) =>
    imports.filter((to) => isWrong(file.split('/'), to.split('/'))).map((to) => `${file} > ${to}`),
  );
  // The context names the type of one feature's part.
  expect(wrong).toEqual(['context.ts > features/tenants/authenticator.ts']);
});

it('has no cycle of imports', () => {
  const done = new Set();
  function visit(file, path) {
    if (path.includes(file)) expect.fail([...path.slice(path.indexOf(file)), file].join(' > '));
    if (done.has(file)) return;
    for (const next of IMPORTS.get(file) ?? []) visit(next, [...path, file]);
    done.add(file);
  }
  for (const file of IMPORTS.keys()) visit(file, []);
  expect(done.size).toBeGreaterThanOrEqual(IMPORTS.size);
});

it('lists every table on its page, and no other', () => {
  const cells = [...section('Stored shape').matchAll(/^\| (`[^|]+) \|/gm)];
  const listed = cells.flatMap(([, names]) => names.match(/\w+/g));
  expect(listed.sort()).toEqual([...Object.values(tables).map(({ name }) => name), 'migrations'].sort());
});
