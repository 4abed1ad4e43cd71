import { mkdirSync, readFileSync, rmdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { beforeAll, expect, it } from 'vitest';
import { describeWith } from '../support/programs.js';
import {
  callingEveryRoute,
  itHasASoundExample,
  itKeepsNoMarkOfFailedWork,
  run,
  SDKS,
  sharedServer,
  startExample,
  temporaryFolder,
  VECTORS,
} from './support.js';

const SDK = join(SDKS, 'dotnet');
const INSTALL = 'micromamba create -p .tools/dotnet -c conda-forge dotnet-sdk=10 dotnet-aspnetcore=10';
const OFFLINE = parseEnv(readFileSync(join(SDK, 'offline.env'), 'utf8'));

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
  <ItemGroup><PackageReference Include="Arauto" Version="2.0.0" /></ItemGroup>
</Project>`;
const CONSUMER_SOURCES = `<configuration>
  <packageSources><clear /><add key="packed" value="packages" /></packageSources>
</configuration>`;
// The calls of Moonip's document, written as they are there, and one that a newer overload must not make ambiguous.
const CONSUMER_PROGRAM = `using Arauto;
var client = new ArautoClient(args[0], args[1]);
var (body, secret) = (args[2], args[3]);
var headers = new Dictionary<string, string> { ["X-Moonip-Signature"] = args[4] };
await client.Sandbox.CreateChargeAsync(new() { Amount = 1050 });
await client.Webhooks.OverviewAsync(null, default);
Console.WriteLine(string.Join(" ",
    client.Webhooks.Verify(body, headers, secret),
    client.Webhooks.Verify(body + " ", headers, secret, 300, "X-Moonip-Signature"),
    client.Webhooks.Parse(body, headers, secret).Type,
    (await client.Webhooks.EventsAsync()).Data.Count,
    (await client.Webhooks.FeedAsync()).Data.Single().Type));`;

const dotnet = async (args, { cwd = SDK, env = {} } = {}) =>
  (await run('dotnet', args, { cwd, env: { ...OFFLINE, ...env } })).stdout;

const built = (folder, name) => join(SDK, folder, 'bin/Debug/net10.0', `${name}.dll`);

describeWith({ dotnet: `${INSTALL}, and put .tools/dotnet/lib/dotnet on PATH` }, 'the .NET SDK', () => {
  const arauto = sharedServer();

  beforeAll(async () => {
    expect(await dotnet(['--list-runtimes']), `Install it with: ${INSTALL}`).toContain('Microsoft.AspNetCore.App 10.');
    await dotnet(['build', 'Arauto.slnx']);
  }, 300_000);

  async function passes(suite) {
    const output = await dotnet([built('tests', 'Arauto.Tests'), suite], { env: arauto.env });
    expect(output).toMatch(/^[1-9]\d* passed, 0 failed$/m);
  }

  it.each(['VerificationTests', 'TransportTests'])('passes its %s', passes);
  it('drives every route of a real server', () => callingEveryRoute(arauto, () => passes('ServerTests')));

  it('is packed, installed in an empty project and used there', async () => {
    const project = temporaryFolder();
    await dotnet(['pack', 'src', '--no-build', '--configuration', 'Debug', '--output', join(project, 'packages')]);
    writeFileSync(join(project, 'Shop.csproj'), CONSUMER_PROJECT);
    writeFileSync(join(project, 'nuget.config'), CONSUMER_SOURCES);
    writeFileSync(join(project, 'Program.cs'), CONSUMER_PROGRAM);

    const { body, secrets, headers } = VECTORS.cases.find(({ name }) => name === 'legacy');
    const { keys } = await arauto.createTenant();
    const args = [keys.test, arauto.url, body, secrets[0], headers['X-Moonip-Signature']];
    // Its own cache, or an earlier package with the same version would be used.
    const options = { cwd: project, env: { NUGET_PACKAGES: join(project, 'cache') } };
    expect((await dotnet(['run', '--', ...args], options)).trim()).toBe('True False kyc.approved 0 charge.created');
  });

  async function startReceiver(secret) {
    const file = join(temporaryFolder(), 'receiver.json');
    const options = { cwd: join(SDK, 'examples'), env: { ...OFFLINE, DATABASE_FILE: file } };
    return {
      ...(await startExample(['dotnet', built('examples', 'Receiver')], secret, options)),
      booked: () => JSON.parse(readFileSync(file, 'utf8')).Payments.map(({ ChargeId }) => ChargeId),
      breakWork() {
        mkdirSync(`${file}.next`);
        return () => rmdirSync(`${file}.next`);
      },
    };
  }

  itHasASoundExample(arauto, startReceiver);
  itKeepsNoMarkOfFailedWork(arauto, startReceiver);
});
