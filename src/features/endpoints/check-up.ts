import { groupBy } from '../../core/collections.js';
import { MINUTE_MS } from '../../core/time.js';
import type { CheckCode, FailureCode } from '../../core/vocabulary.js';
import { isJsonBody } from '../../dialects/brand.js';
import type { SignatureScheme } from '../../dialects/dialect.js';
import { signingTraits } from '../../dialects/signing.js';
import type { Answer } from '../../outbound/sender.js';
import { defaultName, type EditHeaders, type Probe, type ProbeReceiver, sampleProbe, sendProbe } from './probe.js';

interface Verdict {
  passed: boolean;
  advice: string | null;
  statusCode: number | null;
  errorCode: FailureCode | null;
  /** The receiver did not take a bad delivery, but nothing shows that the signature was the reason. */
  inconclusive: boolean;
}

export interface Check extends Verdict {
  code: CheckCode;
  scheme: SignatureScheme;
  name: string;
}

type Trial = () => Promise<Answer>;

const IN_TIME_MS = 5000;
const UNKNOWN_TYPE = 'checkup.unknown_type';
const SCHEME_LABELS: Record<SignatureScheme, string> = {
  timestamped: 't=,v1=',
  legacy: 'sha256=',
  standard: 'Standard Webhooks',
  custom: "the gateway's own",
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
  body: `{ "note" :\t"ação à vista 🎉 \\u00e9 a/b" ,\n  ${probe.body.trim().slice(1, -1)} }\n`,
});

/** The name as a value in JSON, in a form or in XML. */
function withUnknownType({ name, body }: Probe): string {
  const spellings = [`"${name}"`, `=${name}&`, `>${name}<`];
  const found = spellings.find((spelling) => `${body}&`.includes(spelling)) ?? '';
  return `${body}&`.replace(found, () => found.replace(name, UNKNOWN_TYPE)).slice(0, -1);
}

/** The trials that follow the first good delivery. One that the dialect's format cannot show is left out. */
function trialsAfter(receiver: ProbeReceiver, first: Probe): [CheckCode, Trial][] {
  const { name } = first;
  const { brand, clock } = receiver;
  const { dialect } = brand;
  const { signatureHeaders, signsTime } = signingTraits(brand, first);
  const fresh = () => sampleProbe(receiver, name);
  const send = (probe: Probe, edit?: EditHeaders) => sendProbe(receiver, { ...probe, nowMs: clock.now() }, edit);
  const sample = fresh();
  // The name may be signed, so it is changed before signing, unless that would change the scheme.
  const signedName = dialect.schemeOf(UNKNOWN_TYPE) === dialect.schemeOf(name) ? UNKNOWN_TYPE : name;
  const unknown = { ...sample, name: signedName, body: withUnknownType(sample) };
  const renamed: EditHeaders = (headers) =>
    Object.fromEntries(
      Object.entries(headers).map(([header, value]) => [header, value === name ? UNKNOWN_TYPE : value]),
    );
  const unsigned: EditHeaders = (headers) =>
    Object.fromEntries(Object.entries(headers).filter(([header]) => !signatureHeaders.includes(header)));
  const isSigned = signatureHeaders.length > 0;
  const showsName = unknown.body !== sample.body || Object.values(brand.signer(sample)).includes(name);
  const trials: [CheckCode, applies: boolean, Trial][] = [
    ['accepts_odd_body', isJsonBody(first.body) && first.body.includes(':'), () => send(withOddBody(fresh()))],
    ['accepts_repeat', true, () => send(first)],
    ['accepts_unknown_type', showsName, () => send(unknown, renamed)],
    [
      'rejects_wrong_signature',
      isSigned,
      () => send({ ...fresh(), secret: dialect.newSecret(), oldSecret: undefined }),
    ],
    ['rejects_missing_signature', isSigned, () => send(fresh(), unsigned)],
    [
      'rejects_stale_signature',
      signsTime,
      () => sendProbe(receiver, { ...fresh(), nowMs: clock.now() - 30 * MINUTE_MS }),
    ],
  ];
  return trials.filter(([, applies]) => applies).map(([code, , trial]) => [code, trial]);
}

const verdict = ({ statusCode, failure }: Answer, advice: string | null, inconclusive = false): Verdict => ({
  passed: advice === null,
  advice,
  statusCode,
  errorCode: failure?.code ?? null,
  inconclusive,
});

/** Why the receiver's own code gave no answer, as when a firewall or a redirect stands in front of it. */
const obstacleIn = ({ failure }: Answer): string | undefined =>
  failure?.code === 'HTTP_STATUS' || failure?.code === 'RATE_LIMITED' ? undefined : failure?.message;

const adviceOn = (code: CheckCode, answer: Answer): string =>
  obstacleIn(answer) ?? `It answered ${answer.statusCode}. ${WORDS[code][1]}`;

/** A rejection counts only if it is a 4xx from the receiver itself, and `control`, a good delivery sent after it, passes. */
function judgeRejection(code: CheckCode, answer: Answer, control: Answer): Verdict {
  const status = answer.statusCode ?? 0;
  const obstacle = obstacleIn(answer);
  if (!answer.failure) return verdict(answer, adviceOn(code, answer));
  if (obstacle) return verdict(answer, obstacle, true);
  if (status < 400 || status === 408 || status === 429 || status >= 500)
    return verdict(answer, `It answered ${status}, which is no verdict on the signature. ${WORDS[code][1]}`, true);
  if (!control.failure) return verdict(answer, null);
  const advice = `It answered ${status}, but a good delivery right after it failed too, so that proves nothing. Check the secret, and that no firewall or rate limit blocks us. ${control.failure.message}`;
  return verdict(control, advice, true);
}

function judgeSpeed(first: Answer, answers: Answer[]): Verdict {
  const slow = answers.find(({ durationMs, failure }) => durationMs > IN_TIME_MS || failure?.code === 'TIMEOUT');
  if (slow) return verdict(slow, `It took ${(slow.durationMs / 1000).toFixed(1)} s. ${WORDS.answers_in_time[1]}`);
  return verdict(first, first.statusCode === null ? adviceOn('answers_in_time', first) : null);
}

async function checkScheme(receiver: ProbeReceiver, name: string): Promise<[CheckCode, Verdict][]> {
  const firstProbe = sampleProbe(receiver, name);
  const first = await sendProbe(receiver, firstProbe);
  // So that the check-up ends soon, a receiver that cannot be reached is not tried again.
  const run = async (send: Trial) => (first.statusCode === null ? first : send());
  const running: Promise<[CheckCode, Answer]>[] = [];
  for (const [code, send] of trialsAfter(receiver, firstProbe)) {
    running.push(run(send).then((answer) => [code, answer]));
    // A slow one gets all the trials at once.
    if (first.durationMs <= IN_TIME_MS) await running.at(-1);
  }
  const answers = new Map<CheckCode, Answer>([['accepts_signed', first], ...(await Promise.all(running))]);
  const control = await run(() => sendProbe(receiver, sampleProbe(receiver, name)));
  const judge = (code: CheckCode, answer: Answer): Verdict =>
    code.startsWith('rejects')
      ? judgeRejection(code, answer, control)
      : verdict(answer, answer.failure ? adviceOn(code, answer) : null);
  return [
    ...[...answers].map(([code, answer]): [CheckCode, Verdict] => [code, judge(code, answer)]),
    ['answers_in_time', judgeSpeed(first, [...answers.values(), control])],
  ];
}

/** Tries a receiver against the production checklist, once for each signature scheme among the names. */
export async function checkReceiver(
  receiver: ProbeReceiver,
  names: string[],
): Promise<{ passed: boolean; checks: Check[] }> {
  const { brand } = receiver;
  const known = names.filter((name) => brand.catalog.has(name));
  const schemes = groupBy(known.length > 0 ? known : [defaultName(brand)], (name) => brand.dialect.schemeOf(name));
  const checks: Check[] = [];
  for (const [scheme, among] of schemes) {
    const label = schemes.size > 1 ? ` (${SCHEME_LABELS[scheme]})` : '';
    for (const [code, found] of await checkScheme(receiver, defaultName(brand, among)))
      checks.push({ code, scheme, name: WORDS[code][0] + label, ...found });
  }
  return { passed: checks.every(({ passed }) => passed), checks };
}
