import Database from 'better-sqlite3';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { databasePath } from '../../src/store/sqlite/files.js';
import { clientOf, ENCRYPTION_KEY, ok, openStore } from '../support/arauto.js';
import { locationForTest, startForTest } from '../support/for-test.js';
import { runArauto, spawnArauto } from '../support/process.js';
import { describeWith, onBothDatabases, POSTGRES } from '../support/programs.js';
import { loadDump, recordOf, startPaused } from './stored.js';

const env = { ARAUTO_ENCRYPTION_KEY: ENCRYPTION_KEY };
const copying = ({ dataDir }, { databaseUrl }) => ['copy', '--data-dir', dataDir, '--to', databaseUrl];

/** Every page of the listings that have cursors, and the calls that the fixture recorded. */
async function answersOf({ url, admin }, calls, pagedTenant = 'many') {
  const answers = [];
  for (const { path, key, tenant } of calls) {
    const { status, body } = await clientOf(url, key)('GET', path, undefined, tenant && { 'x-arauto-tenant': tenant });
    answers.push({ path, status, body: status === 200 ? body : body.code });
  }
  for (const listing of ['feed?limit=100&after=', 'events?limit=100&cursor=']) {
    for (let page = { data: [0], nextCursor: '' }; page.data.length > 0 && page.nextCursor !== null; answers.push(page))
      page = await ok(
        admin('GET', `/v1/webhooks/${listing}${page.nextCursor}`, undefined, { 'x-arauto-tenant': pagedTenant }),
      );
  }
  return answers;
}

describeWith(POSTGRES, 'arauto copy', () => {
  const { now, calls } = recordOf('sqlite', 1);

  it('gives every listing and cursor as the original did, also after it was killed halfway', async () => {
    const [source, target] = [await loadDump('sqlite', 1), await locationForTest('postgres')];
    const original = await startPaused(source, now);
    const many = await original.createTenant({ id: 'many' });
    await many.addEndpoint('http://127.0.0.1:9/', ['charge.paid']);
    const events = Array.from({ length: 300 }, (_, at) => ({
      tenant: 'many',
      type: 'charge.paid',
      data: { id: `ch_${at}`, amount: 1 },
    }));
    await ok(original.admin('POST', '/admin/v1/events/batch', { events }));
    const expected = await answersOf(original, calls);
    expect((await runArauto(copying(source, target))).stderr).toContain('already using');
    await original.stop();

    // One of the last tables is held, so that the copy is killed with most rows written.
    expect((await runArauto(['migrate', '--database-url', target.databaseUrl])).code).toBe(0);
    const holder = new pg.Client(target.databaseUrl);
    await holder.connect();
    onTestFinished(() => holder.end());
    await holder.query('BEGIN; LOCK TABLE tenant_states IN SHARE MODE');
    const killed = spawnArauto(copying(source, target));
    await killed.line(/^deliveries: 3\d\d rows/);
    await killed.stop('SIGKILL');
    await holder.query('COMMIT');
    await expect(openStore(target)).rejects.toThrow('Run "arauto copy" again');

    expect(await runArauto(copying(source, target))).toMatchObject({ code: 0, stderr: '' });
    const copy = await startPaused(target, now);
    expect(await answersOf(copy, calls)).toEqual(expected);
    await copy.createTenant({ id: 'next' });
    expect((await runArauto(copying(source, target))).stderr).toContain('already holds an Arauto installation');
  });

  it('takes an installation of release 1.0.0, and leaves it as it was', async () => {
    const [source, target] = [await loadDump('sqlite', 1), await locationForTest('postgres')];
    // This is what an attempt logged when the clock jumped a year, which PostgreSQL's column cannot hold.
    new Database(databasePath(source.dataDir)).exec('UPDATE attempts SET duration_ms = 31536000000').close();
    expect(await runArauto(copying(source, target), { env })).toMatchObject({ code: 0, stderr: '' });
    expect((await runArauto(['migrate', '--check', '--data-dir', source.dataDir])).stdout).toContain('has format 1');
    const [copy, original] = [await startPaused(target, now), await startPaused(source, now)];
    // The fixture has a delivery in flight, which SQLite takes back at its start, and PostgreSQL when the lease ends.
    const settled = calls.filter(({ path }) => !/deliveries|stats|overview|timeline/.test(path));
    expect(await answersOf(copy, settled, 'moneyfly')).toEqual(await answersOf(original, settled, 'moneyfly'));
  });
});

onBothDatabases('arauto migrate', (database) => {
  const flagsOf = ({ dataDir, databaseUrl }) => (dataDir ? ['--data-dir', dataDir] : ['--database-url', databaseUrl]);

  it('says what is due, refuses a wrong key, migrates with a log, and then has nothing to do', async () => {
    const flags = flagsOf(await loadDump(database, 1));
    const migrate = (args, key = ENCRYPTION_KEY) =>
      runArauto(['migrate', ...flags, ...args], { env: { ARAUTO_ENCRYPTION_KEY: key } });
    expect(await migrate([], '00'.repeat(32))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Wrong encryption key'),
    });
    expect((await migrate(['--check'], '')).stdout).toMatch(/has format 1.*format 2 is due. Stop every server/);
    expect(await migrate([])).toMatchObject({ code: 0, stdout: expect.stringMatching(/"step":"1\/.*"migrated"/s) });
    expect((await migrate(['--check'])).stdout).toContain('up to date');
  });

  it('makes the tables of a new database, which a server then uses', async () => {
    const location = await locationForTest(database);
    expect((await runArauto(['migrate', '--check', ...flagsOf(location)])).stdout).toContain('is empty');
    expect((await runArauto(['migrate', ...flagsOf(location)])).code).toBe(0);
    await (await startForTest({ location })).createTenant();
  });
});
