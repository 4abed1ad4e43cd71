import axe from 'axe-core';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../support/chromium.js';
import { describeWith } from '../support/programs.js';

const PATIENCE_MS = 30_000;

let browser: Browser;

export function describeInChromium(title, body) {
  describeWith({ chromium: 'apt-get install chromium' }, title, () => {
    beforeAll(async () => {
      browser = await launchChromium();
    });
    afterAll(() => browser?.close());
    body();
  });
}

/** A page in a fresh profile. Its test fails on a script error, a breach of the CSP or a request to another host. */
export async function newPage(options = {}) {
  const context = await browser.newContext({
    locale: 'en-US',
    timezoneId: 'America/Sao_Paulo',
    viewport: { width: 1360, height: 900 },
    reducedMotion: 'reduce',
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on(
    'console',
    (line) => /violates.*(script|style|img|default)-src/i.test(line.text()) && faults.push(line.text()),
  );
  context.on('request', (request) => new URL(request.url()).hostname === '127.0.0.1' || faults.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  return context.newPage();
}

export async function open(url, options) {
  const page = await newPage(options);
  await page.goto(url);
  return page;
}

export const click = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
export const follow = (scope, name) => scope.getByRole('link', { name, exact: true }).first().click();
export const see = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();
export const field = (scope, name) => scope.getByRole('textbox', { name, exact: true });
export const rows = (scope) => scope.locator('tbody tr');
export const dialog = (page) => page.getByRole('dialog');
export const secret = (page, name) => page.getByRole('figure', { name }).locator('code').innerText();
export const gone = (scope, text) => eventually(() => scope.getByText(text).count()).toBe(0);
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
export const eventually = (read) => expect.poll(read, { timeout: PATIENCE_MS });

export async function confirm(page, name) {
  await click(dialog(page), name);
  await dialog(page).waitFor({ state: 'detached' });
}

export async function search(page, text) {
  const box = page.getByRole('search', { name: /All tenants|Todos os lojistas/ }).getByRole('searchbox');
  await box.fill(text);
  await box.press('Enter');
}

/** Every violation that axe finds, of any impact. */
export async function violations(page) {
  await eventually(() => page.locator('.skeleton').count()).toBe(0);
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  const found = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  return found.violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
