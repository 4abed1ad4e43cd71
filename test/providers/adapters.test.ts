import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bareDocument } from '../../src/payments/documents.js';
import { ADAPTERS, isAuthentic, PROVIDER_KINDS, readCallback } from '../../src/providers/adapters.js';
import { fuzzedBodies } from './mutations.js';
import { SAMPLES, SENDERS } from './samples.js';

const LIMITS = { callbackItems: 10_000, refunds: 500 };
const bytesOf = (body) => Buffer.from(JSON.stringify(body));
const leavesOf = (value) => (typeof value === 'object' && value ? Object.values(value).flatMap(leavesOf) : [value]);

/** A sample's findings, in the words of its `means`. A key with a list may have any value of that list. */
function meaningOf([finding, notice]) {
  if (!finding) return { kind: ['ping', 'other'] };
  const { kind, txid, paymentId, references = [], endToEndId, amount, refunds: [refund] = [] } = finding;
  const about = { reference: [txid, paymentId, ...references], endToEndId };
  if (kind === 'unread') return { kind };
  if (kind === 'notice') return { kind: finding.topic, reference: finding.reference, status: finding.status };
  if (kind === 'payout_ending')
    return { kind: 'payout', ...about, endToEndId: references, amount, status: finding.type.slice(7) };
  if (kind === 'med_notice') return { kind: notice.topic, ...about, status: 'opened' };
  if (refund?.status === 'DEVOLVIDO') {
    const outcome = refund.nature?.startsWith('MED') ? { kind: 'med', status: 'refunded' } : { kind: 'refund' };
    return { status: 'done', ...outcome, ...about, amount: refund.amount, refundId: refund.id };
  }
  if (finding.refundedTotal) return { kind: 'refund', ...about, amount: finding.refundedTotal, status: 'done' };
  if (finding.remainder !== undefined) return { kind: 'refund', ...about, status: 'done' };
  return { kind, ...about, amount, payerDocument: bareDocument(finding.payerDocument ?? '') };
}

/** Leaves out what the ledger has no use for: a notice's amount, a held Pix's ids, and the log id beside a remainder. */
function usedPartOf({ kind, means }) {
  if (means.kind === 'other') return { kind: means.kind };
  const unused = means.status === 'opened' ? 'amount' : kind === 'starkbank' ? 'refundId' : '';
  return Object.fromEntries(Object.entries(means).filter(([name]) => name !== unused));
}

describe.each(PROVIDER_KINDS)('the %s adapter', (kind) => {
  const own = SAMPLES.filter((sample) => sample.kind === kind);

  it('has samples', () => expect(own.length).toBeGreaterThan(0));

  it.each(own)('reads $provider: $about', (sample) => {
    const meaning = meaningOf(readCallback(kind, bytesOf(sample.body), LIMITS));
    for (const [name, value] of Object.entries(usedPartOf(sample)))
      expect([meaning[name]].flat(), name).toContain(value);
    // A `customer` is whom the gateway named, not who paid.
    if (sample.means.kind === 'pix' && !sample.means.payerDocument) expect(meaning.payerDocument).toMatch(/^$|\*/);
  });

  it('ignores fields that it does not know', () => {
    const grown = (_, part) => (part?.constructor === Object ? { ...part, addedLater: [1] } : part);
    for (const { body } of own) {
      const findings = readCallback(kind, Buffer.from(JSON.stringify(body, grown)), LIMITS);
      expect(findings).toEqual(readCallback(kind, bytesOf(body), LIMITS));
    }
  });

  it("leaves other providers' bodies unread, and what is not JSON", () => {
    const foreign = SAMPLES.filter((sample) => sample.kind !== kind && sample.means.kind !== 'ping');
    const noise = ['notificationCode=1', '{"pix": [', 'null', '7', '['.repeat(600)].map((text) => Buffer.from(text));
    for (const bytes of [...foreign.map(({ body }) => bytesOf(body)), ...noise])
      expect(readCallback(kind, bytes, LIMITS), String(bytes)).toMatchObject([{ kind: 'unread' }]);
  });

  it('never throws, and gives only whole amounts and text that both databases store', () => {
    const seen = new Set();
    const holds = (bytes) => {
      for (const finding of readCallback(kind, bytes, LIMITS)) {
        seen.add(finding.kind);
        for (const leaf of leavesOf(finding)) {
          if (typeof leaf === 'number') expect(Number.isSafeInteger(leaf) && leaf >= 0).toBe(true);
          if (typeof leaf === 'string') expect(leaf.isWellFormed() && /^[^\0]{0,4096}$/.test(leaf)).toBe(true);
        }
        if (finding.kind === 'pix') expect((finding.endToEndId ?? finding.paymentId) && finding.amount).toBeTruthy();
      }
    };
    fc.assert(fc.property(fuzzedBodies(kind), holds), { seed: 14, numRuns: 1000 });
    expect([...seen]).toEqual(expect.arrayContaining(['pix', 'unread']));
  });

  if (!ADAPTERS[kind].proof) return;

  it("takes a callback with any of its secrets, and no other's", () => {
    const [sender, stranger] = [SENDERS[kind](), SENDERS[kind]()];
    const secrets = [stranger, sender].map(({ secret }) => ADAPTERS[kind].proof.readSecret(secret));
    const bytes = bytesOf(own[0].body);
    const headers = sender.headersFor(bytes);
    expect(isAuthentic(kind, secrets, { bytes, headers })).toBe(true);
    expect(isAuthentic(kind, secrets.slice(0, 1), { bytes, headers })).toBe(false);
    const [[name, value]] = Object.entries(headers);
    for (const wrong of [undefined, '', 'é', 'AAAA', value.slice(0, -8), 'A'.repeat(5000)])
      expect(isAuthentic(kind, secrets, { bytes, headers: { [name]: wrong } })).toBe(false);
  });
});
