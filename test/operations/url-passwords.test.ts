import { readFileSync } from 'node:fs';
import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { Keyring } from '../../src/core/keyring.js';
import { reencrypt } from '../../src/features/tenants/encryption.js';
import { databasePath } from '../../src/store/sqlite/files.js';
import { storedText } from '../publishing/stored-text.js';
import { ENCRYPTION_KEY, ok } from '../support/arauto.js';
import { query } from '../support/postgres-server.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { isSignedWith } from './signatures.js';
import { fixtureFile, loadDump, startPaused, startSendingTo } from './stored.js';

const NEW_KEY = 'a7'.repeat(32);
const ADD_PASSWORD = `
  UPDATE deliveries SET url = replace(url, '://', '://shop:s3cret@') WHERE url IS NOT NULL;
  UPDATE resources SET record = replace(replace(record, '"webhook_url":"https://', '"webhook_url":"https://shop:s3cret@'),
    '"webhook_url":"http://', '"webhook_url":"http://shop:s3cret@')`;

onBothDatabases('a webhook_url with a password, stored in format 1', (database) => {
  it('is encrypted by the upgrade, follows a new key, and keeps its signing secret', async () => {
    const { now, secrets } = JSON.parse(readFileSync(fixtureFile(database, 1, 'jsonl'), 'utf8').split('\n')[0]);
    const location = await loadDump(database, 1);
    if (location.dataDir) new Database(databasePath(location.dataDir)).exec(ADD_PASSWORD).close();
    else await query(location.databaseUrl, ADD_PASSWORD);
    const upgraded = await startPaused(location, now);
    expect(await storedText(upgraded)).not.toContain('s3cret');
    await reencrypt(upgraded.server.context.store, new Keyring([NEW_KEY, ENCRYPTION_KEY]));
    await upgraded.stop();
    if (location.dataDir) expect(readFileSync(databasePath(location.dataDir)).includes('s3cret')).toBe(false);

    const receiver = await startReceiver();
    const arauto = await startSendingTo(receiver, { location, now, encryptionKeys: [NEW_KEY] });
    const endpoint = { url: receiver.url, events: ['payout.paid'] };
    await ok(arauto.admin('POST', '/admin/v1/tenants/standard/endpoints', endpoint));
    const data = { id: 'ch_1', refund: { id: 'rf_later', amount: 1 } };
    await ok(arauto.admin('POST', '/admin/v1/events', { tenant: 'standard', type: 'charge.refunded', data }));
    await arauto.advance(3_600_000);
    const own = receiver.requests.filter(({ url }) => url === '/down/own');
    expect(own.map(({ headers }) => headers.authorization)).toEqual(Array(2).fill(`Basic ${btoa('shop:s3cret')}`));
    expect(own.map((request) => isSignedWith(secrets['/down/own'][0], request))).toEqual([true, true]);
  });
});
