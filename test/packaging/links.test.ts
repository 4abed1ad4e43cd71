import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, it } from 'vitest';
import { newFolder } from '../cli/folder.js';
import { CHECKOUT, pack } from './installed.js';

const proseOf = (path) => readFileSync(join(CHECKOUT, path), 'utf8').replace(/^```.*?^```/gms, '');

/** The anchors that GitHub makes of a page's headings. */
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

it('packs every file and heading that its pages link to', async () => {
  const paths = (await pack(newFolder(), '--ignore-scripts', '--dry-run')).files.map(({ path }) => path);
  const links = paths
    .filter((path) => path.endsWith('.md'))
    .flatMap((page) => [...proseOf(page).matchAll(/\]\((?!\w+:)([^)\s]+)\)/g)].map(([, link]) => ({ page, link })));
  const dead = links.filter(({ page, link }) => {
    const [file, anchor] = link.split('#');
    const target = file ? posix.join(page, '..', file, '.') : page;
    const isPacked = paths.some((path) => path === target || path.startsWith(`${target}/`));
    return !isPacked || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(links.length).toBeGreaterThan(50);
  expect(dead).toEqual([]);
});
