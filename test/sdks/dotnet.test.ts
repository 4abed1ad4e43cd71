import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { parseEnv } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { startArauto } from '../support/arauto.js';
import { describeWith } from '../support/programs.js';

const SDK = fileURLToPath(new URL('../../sdks/dotnet', import.meta.url));
const INSTALL = 'micromamba create -p .tools/dotnet -c conda-forge dotnet-sdk=10 dotnet-aspnetcore=10';
const environment = { ...process.env, ...parseEnv(await readFile(join(SDK, 'offline.env'), 'utf8')) };

const CONSUMER_PROJECT = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <OutputType>Exe</OutputType>
    <TargetFramework>net10.0</TargetFramework>
    <ImplicitUsings>enable</ImplicitUsings>
    <Nullable>enable</Nullable>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
    <NuGetAudit>false</NuGetAudit>
    <UseAppHost>false</UseAppHost>
  </PropertyGroup>
  <ItemGroup><PackageReference Include="Arauto" Version="1.0.0" /></ItemGroup>
</Project>`;
const CONSUMER_SOURCES = `<configuration>
  <packageSources><clear /><add key="packed" value="packages" /></packageSources>
</configuration>`;
// The calls of Moonip's document, written as they are there.
const CONSUMER_PROGRAM = `using Arauto;
var client = new ArautoClient(args[0], args[1]);
var (body, secret) = (args[2], args[3]);
var headers = new Dictionary<string, string> { ["X-Moonip-Signature"] = args[4] };
await client.Sandbox.CreateChargeAsync(new() { Amount = 1050 });
Console.WriteLine(string.Join(" ",
    client.Webhooks.Verify(body, headers, secret),
    client.Webhooks.Verify(body + " ", headers, secret, 300, "X-Moonip-Signature"),
    client.Webhooks.Parse(body, headers, secret).Type,
    (await client.Webhooks.EventsAsync()).Data.Count,
    (await client.Webhooks.FeedAsync()).Data.Single().Type));`;

function dotnet(args, { cwd = SDK, env = {} } = {}) {
  return new Promise((resolve, reject) => {
    execFile('dotnet', args, { cwd, env: { ...environment, ...env } }, (error, stdout) =>
      // dotnet reports on stdout, which the error leaves out.
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve(stdout),
    );
  });
}

const built = (folder, name) => join(SDK, folder, 'bin/Debug/net10.0', `${name}.dll`);

/** Starts the example on a free port. `printed(text)` waits for a line that starts with the text. */
async function startExample(secret) {
  const child = spawn('dotnet', [built('examples', 'Receiver')], {
    cwd: join(SDK, 'examples'),
    env: { ...environment, WEBHOOK_SECRET: secret, PORT: '0' },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const closed = once(child, 'close');
  onTestFinished(async () => {
    child.kill();
    await closed;
  });
  const lines = [];
  const output = createInterface(child.stdout).on('line', (line) => lines.push(line));
  async function printed(text) {
    const find = () => lines.find((line) => line.startsWith(text));
    while (!find()) {
      const ended = await Promise.race([once(output, 'line').then(() => false), closed]);
      if (ended) throw new Error(`The example ended before it printed "${text}":\n${lines.join('\n')}`);
    }
    return find();
  }
  return { lines, printed, url: (await printed('listening on ')).split(' ').at(-1) };
}

describeWith({ dotnet: `${INSTALL}, and put .tools/dotnet/lib/dotnet on PATH` }, 'the .NET SDK', () => {
  let arauto: Awaited<ReturnType<typeof startArauto>>;

  async function call(key, method, path, body) {
    const response = await fetch(`${arauto.url}${path}`, {
      method,
      headers: { authorization: `Bearer ${key}`, ...(body && { 'content-type': 'application/json' }) },
      body: body && JSON.stringify(body),
    });
    const answer = await response.json();
    expect(response.ok, JSON.stringify(answer)).toBe(true);
    return answer;
  }
  const createTenant = (brand) => call(arauto.adminKey, 'POST', '/admin/v1/tenants', { name: 'Loja', brand });

  beforeAll(async () => {
    expect(await dotnet(['--list-runtimes']), `Install it with: ${INSTALL}`).toContain('Microsoft.AspNetCore.App 10.');
    await dotnet(['build', 'Arauto.slnx']);
    arauto = await startArauto({ database: 'sqlite' });
  }, 300_000);
  afterAll(() => arauto?.stop());

  it.each(['VerificationTests', 'TransportTests', 'ServerTests'])('passes its %s', async (suite) => {
    const env = { ARAUTO_URL: arauto.url, ARAUTO_ADMIN_KEY: arauto.adminKey };
    expect(await dotnet([built('tests', 'Arauto.Tests'), suite], { env })).toMatch(/^[1-9]\d* passed, 0 failed$/m);
  });

  it('is packed, installed in an empty project and used there', async () => {
    const project = await mkdtemp(join(tmpdir(), 'arauto-dotnet-'));
    onTestFinished(() => rm(project, { recursive: true }));
    await dotnet(['pack', 'src', '--no-build', '--configuration', 'Debug', '--output', join(project, 'packages')]);
    await writeFile(join(project, 'Shop.csproj'), CONSUMER_PROJECT);
    await writeFile(join(project, 'nuget.config'), CONSUMER_SOURCES);
    await writeFile(join(project, 'Program.cs'), CONSUMER_PROGRAM);

    const vectors = JSON.parse(await readFile(join(SDK, '../signature-vectors.json'), 'utf8'));
    const { body, secrets, headers } = vectors.cases.find(({ name }) => name === 'legacy');
    const { keys } = await createTenant('moonip');
    const args = [keys.test, arauto.url, body, secrets[0], headers['X-Moonip-Signature']];
    // Its own cache, or an earlier package with the same version would be used.
    const options = { cwd: project, env: { NUGET_PACKAGES: join(project, 'cache') } };
    expect((await dotnet(['run', '--', ...args], options)).trim()).toBe('True False kyc.approved 0 charge.created');
  });

  it.each([
    ['moonip', ['charge.paid', 'kyc.approved']],
    ['moneyfly', ['deposit.paid']],
    ['standard', ['charge.paid']],
  ])('has an example that passes the check-up and handles a repeat once: %s', async (brand, events) => {
    const tenant = await createTenant(brand);
    const merchant = (method, path, body) => call(tenant.keys.live, method, `/v1/webhooks${path}`, body);
    const operator = (path, body) => call(arauto.adminKey, 'POST', `/admin/v1${path}`, body);
    const secret = tenant.webhookSecret;
    const example = await startExample(secret);
    const endpoint = await operator(`/tenants/${tenant.id}/endpoints`, { url: example.url, events, secret });

    const checkUp = await merchant('POST', `/endpoints/${endpoint.id}/check`);
    expect(checkUp.checks.filter(({ passed }) => !passed)).toEqual([]);
    expect(checkUp.passed).toBe(true);

    const report = await operator('/events', {
      tenant: tenant.id,
      type: 'charge.paid',
      data: { id: 'ch_1', amount: 1050 },
    });
    const event = `${events[0]} ${report.events[0].id}`;
    await vi.waitFor(async () => expect((await merchant('GET', '/stats')).DELIVERED).toBe(1), { timeout: 30_000 });
    expect(await merchant('POST', '/deliveries/replay-bulk', { status: 'DELIVERED' })).toMatchObject({ replayed: 1 });
    await example.printed(`skipped repeat ${event}`);
    expect(example.lines.filter((line) => /^(handled|released)/.test(line))).toEqual([
      'released the order of ch_1: 1050 cents',
      `handled ${event}`,
    ]);
  });
});
