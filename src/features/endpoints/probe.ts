import type { Clock } from '../../core/clock.js';
import { present } from '../../core/collections.js';
import { isoTime } from '../../core/time.js';
import { signMessage } from '../../dialects/brand.js';
import type { CataloguedBrand } from '../../dialects/catalog.js';
import { testSample } from '../../dialects/catalog.js';
import type { Message } from '../../dialects/dialect.js';
import type { Answer, Sender } from '../../outbound/sender.js';
import type { Target } from '../../outbound/target.js';

/** A receiver, with all that it takes to send it a delivery that is marked as a test and stored nowhere. */
export interface ProbeReceiver {
  brand: CataloguedBrand;
  target: Target;
  secrets: Pick<Message, 'secret' | 'oldSecret'>;
  sender: Pick<Sender, 'send'>;
  clock: Clock;
}

export type Probe = Message;

const TIMEOUT_MS = 10_000;

/** The name that a test uses unless it is told another: the one for a paid charge, or else the first. */
export function defaultName({ catalog }: CataloguedBrand, among: string[] = [...catalog.keys()]): string {
  return present(
    among.find((name) => catalog.get(name)?.reportType === 'charge.paid') ?? among[0],
    'A name to test with',
  );
}

/** A sample with random ids, so that no receiver takes it for a payment that it knows. */
export function sampleProbe({ brand, secrets, clock }: ProbeReceiver, name: string): Probe {
  const nowMs = clock.now();
  return {
    name,
    ...testSample(brand, name, isoTime(nowMs)),
    deliveryId: crypto.randomUUID(),
    attempt: 1,
    test: true,
    nowMs,
    ...secrets,
  };
}

export type EditHeaders = (headers: Record<string, string>) => Record<string, string>;

export function sendProbe(
  { brand, target, sender }: ProbeReceiver,
  probe: Probe,
  edit: EditHeaders = (headers) => headers,
): Promise<Answer> {
  const { headers, body } = signMessage(brand, probe);
  return sender.send({ target, headers: edit(headers), body, timeoutMs: TIMEOUT_MS });
}
