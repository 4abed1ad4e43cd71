import { groupBy } from '../../core/collections.js';
import { MINUTE_MS } from '../../core/time.js';
import type { CheckCode } from '../../core/vocabulary.js';
import type { SignatureScheme } from '../../dialects/dialect.js';
import type { Answer } from '../../outbound/sender.js';
import { type EditHeaders, type Probe, type Probed, sampleProbe, sendProbe, usualName } from './probe.js';

export interface Check {
  code: CheckCode;
  scheme: SignatureScheme;
  name: string;
  passed: boolean;
  advice: string | null;
}

const IN_TIME_MS = 5000;
const UNKNOWN_TYPE = 'checkup.unknown_type';
const SCHEME_LABELS: Record<SignatureScheme, string> = {
  timestamped: 't=,v1=',
  legacy: 'sha256=',
  standard: 'Standard Webhooks',
};

const WORDS: Record<CheckCode, [name: string, advice: string]> = {
  accepts_signed: [
    'Accepts a good signature',
    "Check that the receiver has this endpoint's secret, verifies the raw body, and answers 2xx to test deliveries.",
  ],
  accepts_odd_body: [
    'Accepts a body with odd spacing and accents',
    'Verify the raw bytes of the body. Parsing the JSON and serialising it again changes them.',
  ],
  accepts_repeat: [
    'Accepts a repeat',
    'Answer 2xx to an event that you have already handled, and do its work only once.',
  ],
  accepts_unknown_type: [
    'Accepts an unknown type',
    'Answer 2xx to an unknown event type and ignore it, so that new types break nothing.',
  ],
  rejects_wrong_signature: [
    'Rejects a wrong signature',
    'Verify the signature of every delivery, tests too, and answer 401 when it is wrong. Anyone could forge a payment.',
  ],
  rejects_missing_signature: [
    'Rejects a missing signature',
    'Answer 401 when the signature header is missing. Anyone could forge a payment.',
  ],
  rejects_stale_signature: [
    'Rejects a stale signature',
    'Answer 401 when the signed timestamp is more than 5 minutes old. A captured delivery could be replayed for ever.',
  ],
  answers_in_time: [
    'Answers within 5 s',
    'Answer within 5 s: store the event, answer 2xx, and do slow work afterwards in a queue.',
  ],
};

const withOddBody = (probe: Probe): Probe => ({
  ...probe,
  body: `{ "note" :\t"ação à vista 🎉 \\u00e9 a/b" ,\n  ${probe.body.slice(1, -1)} }\n`,
});

/** Each trial with its delivery. The first one goes first. */
function trialsOf(probed: Probed, name: string): [CheckCode, () => Promise<Answer>][] {
  const { dialect, signer } = probed.brand;
  const fresh = () => sampleProbe(probed, name);
  const send = (probe: Probe, edit?: EditHeaders) => sendProbe(probed, { ...probe, nowMs: probed.clock.now() }, edit);
  const first = fresh();
  const unknown = fresh();
  const renamed: EditHeaders = (headers) =>
    Object.fromEntries(
      Object.entries(headers).map(([header, value]) => [header, value === name ? UNKNOWN_TYPE : value]),
    );
  const unsigned: EditHeaders = ({ [signer.signatureHeader]: _signature, ...headers }) => headers;
  const trials: [CheckCode, () => Promise<Answer>][] = [
    ['accepts_signed', () => send(first)],
    ['accepts_odd_body', () => send(withOddBody(fresh()))],
    ['accepts_repeat', () => send(first)],
    [
      'accepts_unknown_type',
      () => send({ ...unknown, body: unknown.body.replace(`"${name}"`, `"${UNKNOWN_TYPE}"`) }, renamed),
    ],
    ['rejects_wrong_signature', () => send({ ...fresh(), secret: dialect.newSecret(), oldSecret: undefined })],
    ['rejects_missing_signature', () => send(fresh(), unsigned)],
    ['rejects_stale_signature', () => sendProbe(probed, { ...fresh(), nowMs: probed.clock.now() - 30 * MINUTE_MS })],
  ];
  // A sha256= signature has no timestamp.
  return dialect.schemeOf(name) === 'legacy' ? trials.slice(0, -1) : trials;
}

function adviceOn(code: CheckCode, { statusCode, failure }: Answer): string | null {
  if (statusCode === null || failure?.code === 'REDIRECT') return failure?.message ?? null;
  const passed = code.startsWith('accepts') ? !failure : statusCode >= 400;
  return passed ? null : `It answered ${statusCode}. ${WORDS[code][1]}`;
}

async function checkScheme(probed: Probed, name: string): Promise<[CheckCode, string | null][]> {
  const trials = trialsOf(probed, name);
  const answers: Promise<Answer>[] = [];
  let first: Answer | undefined;
  for (const [, send] of trials) {
    // A receiver that cannot be reached is not tried again, and a slow one gets the rest at once, so that the check-up ends soon.
    const answer = first?.statusCode === null ? Promise.resolve(first) : send();
    answers.push(answer);
    first ??= await answer;
    if (first.durationMs <= IN_TIME_MS) await answer;
  }
  const answered = await Promise.all(answers);
  const slow = answered.find(({ durationMs, failure }) => durationMs > IN_TIME_MS || failure?.code === 'TIMEOUT');
  const unreached = first?.statusCode === null ? (first.failure?.message ?? null) : null;
  return [
    ...trials.map(([code], at): [CheckCode, string | null] => [code, adviceOn(code, answered[at] as Answer)]),
    [
      'answers_in_time',
      slow ? `It took ${(slow.durationMs / 1000).toFixed(1)} s. ${WORDS.answers_in_time[1]}` : unreached,
    ],
  ];
}

/** Tries a receiver against the production checklist, once for each signature scheme among the names. */
export async function checkReceiver(probed: Probed, names: string[]): Promise<{ passed: boolean; checks: Check[] }> {
  const { brand } = probed;
  const known = names.filter((name) => brand.catalog.has(name));
  const schemes = groupBy(known.length > 0 ? known : [usualName(brand)], (name) => brand.dialect.schemeOf(name));
  const checks: Check[] = [];
  for (const [scheme, among] of schemes) {
    const label = schemes.size > 1 ? ` (${SCHEME_LABELS[scheme]})` : '';
    for (const [code, advice] of await checkScheme(probed, usualName(brand, among))) {
      checks.push({ code, scheme, name: WORDS[code][0] + label, passed: advice === null, advice });
    }
  }
  return { passed: checks.every(({ passed }) => passed), checks };
}
