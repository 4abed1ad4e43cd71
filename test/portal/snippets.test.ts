import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { freePort } from '../support/free-port.js';
import { describeWith } from '../support/programs.js';
import { click, clipboard, describeInChromium, open } from './browser.js';
import { useGateway } from './gateway.js';

const ROOT = join(import.meta.dirname, '../..');
const DOTNET_OFFLINE = parseEnv(readFileSync(join(ROOT, 'sdks/dotnet/offline.env'), 'utf8'));

const STACKS = {
  'Node.js': {},
  Express: {},
  Python: { python3: 'apt-get install python3' },
  PHP: { php: 'apt-get install php-cli' },
  '.NET': { dotnet: 'micromamba create -p .tools/dotnet -c conda-forge dotnet-sdk=10 dotnet-aspnetcore=10' },
};
const DIALECTS = [
  ['acme', ['charge.paid', 'kyc.approved'], ['timestamped', 'legacy']],
  ['moneyfly', ['deposit.paid'], ['timestamped']],
  ['standard', ['charge.paid'], ['standard']],
];

/** Runs the page's command on the page's file, in an empty folder. Only the port differs from what the page shows. */
async function runSnippet(stack, { file, code, command }, secret) {
  const folder = mkdtempSync(join(tmpdir(), 'arauto-snippet-'));
  const port = await freePort();
  writeFileSync(join(folder, file), code.replace(/\b3000\b/, port));
  if (stack === 'Express') {
    mkdirSync(join(folder, 'node_modules'));
    symlinkSync(realpathSync(join(ROOT, 'node_modules/express')), join(folder, 'node_modules/express'));
  }
  const line = command.replace(/\b3000\b/, port).replace('…', `'${secret}'`);
  // XDG_DATA_HOME is where dotnet keeps what it builds from a lone file.
  const env = { ...process.env, ...DOTNET_OFFLINE, PYTHONUNBUFFERED: '1', XDG_DATA_HOME: join(folder, '.data') };
  const child = spawn('sh', ['-c', line], { cwd: folder, env, detached: true });
  const receiver = { url: `http://127.0.0.1:${port}/webhooks`, output: '' };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (receiver.output += text));
  const ended = once(child, 'close');
  onTestFinished(async () => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    await ended;
    rmSync(folder, { recursive: true, force: true });
  });
  const unsigned = () =>
    fetch(receiver.url, { method: 'POST' }).then(
      ({ status }) => status,
      () => receiver.output,
    );
  await expect.poll(unsigned, { timeout: 100_000, interval: 200 }).toBe(401);
  return receiver;
}

describeInChromium('the receivers in the catalog', () => {
  const gateway = useGateway();

  for (const [stack, programs] of Object.entries(STACKS)) {
    describeWith(programs, stack, () => {
      it.each(DIALECTS)(
        'passes the check-up of %s, and handles live events only',
        { timeout: 180_000 },
        async (brand, events, schemes) => {
          const merchant = await gateway.merchant({ brand });
          const page = await open(await merchant.link('/events'));
          await click(page, stack);
          const source = page.getByRole('figure', { name: /^receiver\./ });
          await click(source, 'Copy');
          const snippet = {
            file: (await source.locator('figcaption').innerText()).split(/\s/)[0],
            code: await clipboard(page),
            command: await page.getByRole('figure', { name: 'Run it' }).locator('pre').innerText(),
          };
          await page.close();

          const secret = merchant.webhookSecret;
          const receiver = await runSnippet(stack, snippet, secret);
          const { id } = await merchant.importEndpoint(receiver.url, events, { secret });
          const { checks } = await merchant.api('POST', `/endpoints/${id}/check`);
          expect(checks.filter(({ passed }) => !passed)).toEqual([]);
          expect(new Set(checks.map(({ scheme }) => scheme))).toEqual(new Set(schemes));

          // It still has the old secret, which must do during a grace period.
          await merchant.api('POST', `/endpoints/${id}/rotate-secret`, { graceSeconds: 60 });
          await merchant.pay('live-order');
          await expect.poll(() => receiver.output).toContain('live-order');
          expect(receiver.output).not.toContain('unknown_type');
        },
      );
    });
  }
});
