import { groupBy } from '../../core/collections.js';
import { RawJson, toJson } from '../../core/json.js';
import { passedOnData } from '../../dialects/scrub.js';
import { stateIf, summaryOf } from '../../payments/kinds.js';
import { ignoredCodeOf } from '../../publishing/ignored-codes.js';
import { type PassedOnEvent, passedOnOfCharges } from '../../publishing/passed-on.js';
import { paymentView } from '../../publishing/payment-reads.js';
import { pixView } from '../../publishing/pix-view.js';
import type { Reader } from '../../store/driver.js';
import { eventsByKey, type StoredEvent } from '../../store/events.js';
import { pixOfCharges, type StoredPix } from '../../store/pix.js';
import { eachRowOnce, findResources, medCasesOfCharges, nameOfRow, type Resource } from '../../store/resources.js';
import { findMatches } from './matching.js';
import type { EventOwner } from './timeline-events.js';

interface PaymentSubject extends EventOwner {
  resource: Resource;
  medCases: Resource[];
}

interface PassedOnSubject extends EventOwner {
  latest: PassedOnEvent;
}

/** What one entry of the timeline is about. */
export type Subject = PaymentSubject | PassedOnSubject;

/** A static code can have any number of Pix. The desk lists them all. */
const MAX_PIX = 100;

/** A MED case has its charge's metadata, so one search can find both. The case is then listed after the charge. */
const chargesFirst = (resources: Resource[]): Resource[] =>
  resources.toSorted((a, b) => Number(a.payment.kind === 'med_case') - Number(b.payment.kind === 'med_case'));

/** A held Pix is not the charge's `end_to_end_id`, but it is what the payer's receipt shows. */
const chargesOfPix = (reader: Reader, pix: StoredPix[]): Promise<Resource[]> =>
  findResources(
    reader,
    pix.flatMap(({ tenant, chargeId: id }) =>
      tenant !== null && id ? { tenant, test: false, kind: 'charge', id } : [],
    ),
  );

const disputes = (medCase: Resource, { tenant, test, payment }: Resource): boolean =>
  payment.kind === 'charge' &&
  medCase.tenant === tenant &&
  medCase.test === test &&
  summaryOf(medCase.payment).chargeId === payment.state.id;

/** The payments that match, each once and each charge followed by its MED cases. Then the other passed-on events that match. */
export async function subjectsMatching(
  reader: Reader,
  tenant: number | undefined,
  q: string,
  pix: StoredPix[],
): Promise<Subject[]> {
  const [matches, ofPix] = await Promise.all([findMatches(reader, tenant, q), chargesOfPix(reader, pix)]);
  const matching = chargesFirst(eachRowOnce([...matches.payments, ...ofPix]));
  const [allCases, passedOnOf] = await Promise.all([
    medCasesOfCharges(reader, matching),
    passedOnOfCharges(reader, matching),
  ]);
  const casesOf = (resource: Resource) => allCases.filter((medCase) => disputes(medCase, resource));
  const payments = eachRowOnce(matching.flatMap((match) => [match, ...casesOf(match)])).map((resource): Subject => {
    const events = [...Object.values(resource.events), ...(passedOnOf.get(resource) ?? [])];
    events.sort((a, b) => (a.key ?? 0) - (b.key ?? 0));
    return { tenant: resource.tenant, key: resource.key, events, resource, medCases: casesOf(resource) };
  });
  const shown = new Set([...passedOnOf.values()].flat().map(nameOfRow));
  const others = groupBy(
    matches.passedOn.filter((event) => !shown.has(nameOfRow(event))),
    (event) => `${event.tenant} ${event.test} ${event.dataId ?? event.id}`,
  );
  const passedOn = [...others.values()].map((events): Subject => {
    const [first, latest] = [events[0], events.at(-1)] as [PassedOnEvent, PassedOnEvent];
    return { tenant: first.tenant, key: first.key, events, latest };
  });
  return [...payments, ...passedOn];
}

function describePayment({ resource, medCases }: PaymentSubject, tenantId: string, allPix: StoredPix[]) {
  const { tenant, payment, test, ignored = {}, refused = [] } = resource;
  const charge = test ? undefined : stateIf('charge', payment);
  const isOwn = (pix: StoredPix) =>
    charge && ((pix.tenant === tenant && pix.chargeId === charge.id) || charge.knownPix?.includes(pix.id));
  return {
    kind: payment.kind,
    id: payment.state.id,
    test,
    state: new RawJson(toJson(paymentView(payment, medCases))),
    pix: allPix.filter(isOwn).map((pix) => pixView(pix, tenantId)),
    refused,
    ignored: Object.entries(ignored).map(([type, reason]) => ({ type, code: ignoredCodeOf(reason), reason })),
  };
}

function describePassedOn({ latest }: PassedOnSubject, allEvents: StoredEvent[]) {
  const event = allEvents.find(({ tenant, key }) => tenant === latest.tenant && key === latest.key);
  return {
    kind: 'event' as const,
    id: latest.dataId ?? latest.id,
    test: latest.test,
    state: new RawJson(toJson((event && passedOnData(event)) ?? {})),
    pix: [],
    refused: [],
    ignored: [],
  };
}

/** Reads what these subjects' entries show, besides their events. Gives a function that describes one of them. */
export async function describerOf(reader: Reader, subjects: Subject[]) {
  const resources = subjects.flatMap((subject) => ('resource' in subject ? subject.resource : []));
  const latest = subjects.flatMap((subject) => ('latest' in subject ? subject.latest : []));
  const [pix, events] = await Promise.all([pixOfCharges(reader, resources, MAX_PIX), eventsByKey(reader, latest)]);
  return (subject: Subject, tenantId: string) =>
    'resource' in subject ? describePayment(subject, tenantId, pix) : describePassedOn(subject, events);
}
