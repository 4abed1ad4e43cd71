import type { Config } from '../config/config.js';
import { deriveEventId, randomEventId } from '../core/ids.js';
import { isObject } from '../core/json.js';
import { type Brand, renderEvent } from '../dialects/brand.js';
import type { ChargeState } from '../payments/charge-state.js';
import { type ExtraFields, mergedExtraFields, withExtraFields } from '../payments/extra-fields.js';
import type { Decision, Fact, ResourceKind } from '../payments/facts.js';
import type { Circumstances } from '../payments/kind.js';
import { PAYMENT_KINDS, type PaymentContent, type StateOf } from '../payments/kinds.js';
import { isPayment, readBody, readContent } from './report.js';

export interface RehearsedEvent {
  reportType: string;
  name: string;
  body: string;
  eventId: string;
  test: boolean;
}

/** Takes reports through the allowlist, the rules and a dialect, as a server does, but keeps their payments in memory. */
export class Rehearsal {
  private readonly states = new Map<string, { state: unknown; extra?: ExtraFields }>();

  constructor(
    private readonly config: Config,
    private readonly brand: Brand,
  ) {}

  /** Throws what a server would refuse the report with. The report needs no `tenant`. */
  report(sent: unknown, now: string): { events: RehearsedEvent[]; dropped: string[]; reason?: string } {
    const body = readBody(isObject(sent) ? { tenant: 'sample', ...sent } : sent);
    const { tenant, test = false, occurredAt: at = now, eventId, silent } = body;
    const dropped: string[] = [];
    const content = readContent(this.config, body, dropped);
    const render = (id: string, fact: Fact): RehearsedEvent[] =>
      renderEvent(this.brand, { id, at, test, fact })
        .slice(0, silent ? 0 : 1)
        .map(({ name, body }) => ({ reportType: fact.type, name, body, eventId: id, test }));
    const result = (events: RehearsedEvent[], reason = 'It sends no event') => ({
      events,
      dropped,
      reason: events.length > 0 ? undefined : reason,
    });
    if (!isPayment(content)) {
      const { kind, type, data } = content;
      return result(render(eventId ?? randomEventId(), { kind, type, resource: data }));
    }
    const identity = [tenant, test, content.kind, content.data.id];
    const name = JSON.stringify(identity);
    const chargeId = content.kind === 'med_case' && content.data.charge_id;
    const charge = this.states.get(JSON.stringify([tenant, test, 'charge', chargeId]))?.state as
      | ChargeState
      | undefined;
    const circumstances = { at, atIsStated: body.occurredAt !== undefined, chargeMetadata: charge?.metadata };
    const { state, facts, reported, ignored } = this.decide(name, content, circumstances);
    const extra = mergedExtraFields(this.states.get(name)?.extra, content.extra, body.occurredAt);
    const events = facts.flatMap((fact) =>
      render((fact.key === reported && eventId) || deriveEventId(...identity, fact.key), {
        ...fact,
        resource: withExtraFields(fact.resource, extra),
      } as Fact),
    );
    this.states.set(name, { state, extra });
    return result(events, ignored);
  }

  private decide<Kind extends ResourceKind>(
    name: string,
    { kind, type, data }: PaymentContent<Kind>,
    circumstances: Circumstances,
  ): Decision<unknown> {
    return PAYMENT_KINDS[kind].decide(this.states.get(name)?.state as StateOf<Kind> | undefined, {
      type,
      data,
      ...circumstances,
    });
  }
}
