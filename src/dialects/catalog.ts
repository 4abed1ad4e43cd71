import { present } from '../core/collections.js';
import { deriveEventId } from '../core/ids.js';
import { type Fact, isPassedOn } from '../payments/facts.js';
import { type Brand, renderEvent, signMessage } from './brand.js';
import { DialectFailure, type Message, type Rendering } from './dialect.js';
import { type CustomType, sampleFacts, variantFacts, withRandomIds } from './samples.js';
import { renderedAgain, scrubbedRendering } from './scrub.js';
import { type BrandSigning, signingTraits, tokenHeadersOf } from './signing.js';

export interface Sample extends Rendering {
  eventId: string;
  /** The report that it stands for. */
  reportType: string;
  description: string;
  contentType: string | undefined;
  fact: Fact;
  /** The place of its fact in the list of all samples. */
  position: number;
}

export interface CataloguedBrand extends Brand {
  customTypes: ReadonlyMap<string, CustomType>;
  /** Every name that an endpoint can subscribe to, with an example. */
  catalog: ReadonlyMap<string, Sample>;
  signing: BrandSigning;
}

const SEED = '01JEXAMPLE';
const SAMPLE_TIME = '2026-07-23T14:31:00.000Z';

const DESCRIPTIONS: Record<string, string> = {
  'charge.created': 'A charge was created.',
  'charge.updated': "A pending charge's amount, expiry or Pix code was revised. The highest revision stands.",
  'charge.paid': 'A charge was paid. It can follow an expiry, a failure or a cancellation.',
  'charge.failed': 'A pending charge ended unpaid. Its status says how.',
  'charge.cancelled': 'A pending charge was cancelled.',
  'charge.expired': 'A charge ran out of time. It can still be paid late.',
  'charge.refunded': 'Money went back to the payer, in part or in full.',
  'deposit.cancelled': 'A deposit expired, failed or was cancelled. It can still be paid late.',
  'deposit.refunded': 'A deposit was refunded in full.',
  'payout.created': 'A payout was requested, and waits for approval.',
  'payout.approved': 'A payout was approved, and is on its way.',
  'payout.paid': 'A payout reached its destination.',
  'payout.failed': 'A payout did not go through.',
  'payout.cancelled': 'A payout was cancelled.',
  'payout.returned': 'A payout came back from its destination. It can follow `payout.paid`.',
  'med_case.created': "The payer's bank opened a dispute (MED).",
  'med_case.updated': 'A dispute changed.',
  'med.resolved': 'A dispute has an outcome for the money, or a corrected one.',
  'kyc.submitted': "The account's documents were sent for review.",
  'kyc.approved': "The account's documents were approved.",
  'kyc.rejected': "The account's documents were rejected.",
  'tenant.created': 'The account was created.',
  'tenant.updated': "The account's details changed.",
};

const messageFor = (brand: Brand, { name, body, eventId }: Pick<Sample, 'name' | 'body' | 'eventId'>): Message => ({
  name,
  body,
  eventId,
  deliveryId: crypto.randomUUID(),
  attempt: 1,
  test: false,
  nowMs: Date.parse(SAMPLE_TIME),
  secret: brand.dialect.newSecret(),
});

function samplesOf(brand: Brand, customTypes: CataloguedBrand['customTypes'], fact: Fact, position: number): Sample[] {
  const eventId = deriveEventId(SEED, fact.type);
  return renderEvent(brand, { id: eventId, at: SAMPLE_TIME, test: false, fact }).map((rendering) => {
    const { headers } = signMessage(brand, messageFor(brand, { ...rendering, eventId }));
    const contentType = Object.entries(headers).find(([name]) => name.toLowerCase() === 'content-type')?.[1];
    const description =
      customTypes.get(fact.type)?.description ?? DESCRIPTIONS[rendering.name] ?? DESCRIPTIONS[fact.type] ?? '';
    return { ...rendering, eventId, reportType: fact.type, description, contentType, fact, position };
  });
}

function tryAsErased(brand: Brand, sample: Sample): void {
  const erased = renderedAgain(brand.dialect, scrubbedRendering(sample, isPassedOn(sample.fact)));
  signMessage(brand, messageFor(brand, { ...sample, ...erased }));
}

/** Finds out what a brand sends and how it signs, by running its dialect. Throws the first `DialectFailure`. */
export function withCatalog(brand: Brand, customTypes: CataloguedBrand['customTypes']): CataloguedBrand {
  const facts = sampleFacts(customTypes, SEED, SAMPLE_TIME);
  const catalog = new Map<string, Sample>();
  for (const [position, fact] of [...facts, ...variantFacts(SEED, SAMPLE_TIME)].entries()) {
    try {
      for (const sample of samplesOf(brand, customTypes, fact, position)) {
        if (!catalog.has(sample.name)) catalog.set(sample.name, sample);
        tryAsErased(brand, sample);
      }
    } catch (error) {
      // A variant only adds names. The gateway may have no such payments, and then its dialect need not know them.
      if (position < facts.length || !(error instanceof DialectFailure)) throw error;
    }
  }
  const messages = [...catalog.values()].map((sample) => messageFor(brand, sample));
  const [first] = messages;
  if (!first) throw new Error(`The dialect of the brand ${brand.id} sends nothing: render gave null for every event`);
  const signing = { ...signingTraits(brand, first), tokenHeaders: tokenHeadersOf(brand, messages) };
  return { ...brand, customTypes, catalog, signing };
}

/** The sample of a name as a test event, with random ids, so that no receiver takes it for a payment that it knows. */
export function testSample(brand: CataloguedBrand, name: string, at: string): Pick<Sample, 'body' | 'eventId'> {
  const seed = crypto.randomUUID();
  const { position } = present(brand.catalog.get(name), 'The sample');
  const made = present([...sampleFacts(brand.customTypes, seed, at), ...variantFacts(seed, at)][position], 'Its fact');
  const fact = made.kind === 'custom' ? { ...made, resource: withRandomIds(made.resource) } : made;
  const eventId = deriveEventId(seed, fact.type);
  const renderings = renderEvent(brand, { id: eventId, at, test: true, fact });
  const rendering = renderings.find((each) => each.name === name) ?? renderings[0];
  // A dialect that sends no test events is tested with a live one. Its ids are random all the same.
  const { body } = rendering ?? present(renderEvent(brand, { id: eventId, at, test: false, fact })[0], 'Its body');
  return { eventId, body: brand.dialect.markAsTest?.({ name, body }) ?? body };
}

/** A name as the brand spells it, whatever letter case it was typed in. One that it does not have is in lower case. */
export function spelled({ catalog }: CataloguedBrand, typed: string): string {
  if (catalog.has(typed)) return typed;
  const lower = typed.toLowerCase();
  return [...catalog.keys()].find((name) => name.toLowerCase() === lower) ?? lower;
}
