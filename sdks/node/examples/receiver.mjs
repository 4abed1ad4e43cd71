// A receiver that verifies each delivery, sets tests aside, and handles each event once.
// Run it with: WEBHOOK_SECRET=... PORT=3000 node receiver.mjs
import { createHash } from 'node:crypto';
import { ArautoSignatureError, isEvent, parse } from 'arauto-sdk';
import Database from 'better-sqlite3';
import express from 'express';

const { WEBHOOK_SECRET = '', PORT = '3000', DATABASE_FILE = 'receiver.sqlite' } = process.env;
if (!WEBHOOK_SECRET.trim()) {
  console.error("Set WEBHOOK_SECRET to the endpoint's secret.");
  process.exit(1);
}

const database = new Database(DATABASE_FILE);
database.exec(`
  CREATE TABLE IF NOT EXISTS seen_events (id TEXT PRIMARY KEY);
  CREATE TABLE IF NOT EXISTS payments (charge_id TEXT NOT NULL, cents INTEGER NOT NULL);
`);

/** Keep this under a few seconds, and queue anything slower. @param {import('arauto-sdk').WebhookEvent} event */
function handle(event) {
  const book = database.prepare('INSERT INTO payments VALUES (?, ?)');
  if (isEvent(event, 'charge.paid')) book.run(event.data.id, event.data.amount);
  // The same fact in the moneyfly dialect. Any other type needs only the 200: new ones may appear at any time.
  else if (isEvent(event, 'deposit.paid')) book.run(event.data.internal_id, event.data.amount_cents);
}

// One transaction: if the work throws, the mark goes with it, Express answers 500, and the retry does the work.
const handleOnce = database.transaction((event, eventId) => {
  if (database.prepare('INSERT OR IGNORE INTO seen_events VALUES (?)').run(eventId).changes === 0) return 'duplicate';
  handle(event);
  return 'handled';
});

const app = express();

// The signature covers the exact bytes, so this route goes ahead of any express.json().
app.post('/webhooks', express.raw({ type: '*/*', limit: '1mb' }), (request, response) => {
  const body = request.body ?? '';
  /** @type {import('arauto-sdk').WebhookEvent} */
  let event;
  try {
    event = parse(body, request.headers, WEBHOOK_SECRET);
  } catch (error) {
    if (!(error instanceof ArautoSignatureError)) throw error;
    console.warn(`refused: ${error.message}`);
    return response.status(401).json({ outcome: 'refused' });
  }

  // The event id, because a delivery that moves to another endpoint gets a new delivery id.
  const eventId = event.id ?? createHash('sha256').update(body).digest('hex');
  const outcome = event.test ? 'test' : handleOnce(event, eventId);
  console.log(`${outcome} ${event.type} ${eventId}`);
  return response.json({ outcome });
});

const server = app.listen(Number(PORT), '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`listening on http://127.0.0.1:${server.address().port}/webhooks`);
});
