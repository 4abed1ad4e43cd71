import { ArautoSignatureError } from '../errors.js';
import { isObject, type JsonObject, readJson } from '../json.js';
import type { Charge, MedCase, MoneyflyEvent, MoonipCharge, MoonipPayout, Payout } from '../types.generated.js';
import type { WebhookHeaders } from './headers.js';
import { authenticate, type RawBody, type VerifyOptions, type WebhookSecrets } from './signature.js';

/** A verified delivery, in one shape for every dialect. */
export interface WebhookEvent<Type extends string = string, Data = JsonObject> {
  /** The same on every retry, move and replay: deduplicate on it. Null for a `sha256=` body without its headers. */
  id: string | null;
  /** Such as `charge.paid`. New types may appear at any time. */
  type: Type;
  /** Only the `moonip` dialect sends one. */
  deliveryId: string | null;
  /** Never release an order for a test delivery. */
  test: boolean;
  /** The resource: `data.object`, `data`, or the `moneyfly` dialect's flat body. */
  data: Data;
  /** The whole body. */
  payload: JsonObject;
}

interface DataByFamily {
  charge: MoonipCharge | Charge;
  deposit: MoneyflyEvent;
  payout: MoonipPayout | Payout | MoneyflyEvent;
  med_case: MedCase;
}

/** What `data` holds for an event type, in any dialect that has it. */
export type EventData<Type extends string> = Type extends `${infer Family extends keyof DataByFamily}.${string}`
  ? DataByFamily[Family]
  : JsonObject;

/** Whether the event has one of these types. In TypeScript it also gives `data` its fields. */
export function isEvent<Type extends string>(
  event: WebhookEvent<string, unknown>,
  ...types: Type[]
): event is WebhookEvent<Type, EventData<Type>> {
  return types.some((type) => type === event.type);
}

/** Verifies a delivery as `verify` does and gives its event, or throws ArautoSignatureError with the cause. */
export function parse(
  body: RawBody,
  headers: WebhookHeaders,
  secret: WebhookSecrets,
  options?: VerifyOptions,
): WebhookEvent {
  const { bytes, delivery } = authenticate(body, headers, secret, options);
  const payload = readJson(new TextDecoder().decode(bytes));
  if (!isObject(payload)) throw new ArautoSignatureError('The signature holds, but the body is not a JSON object.');
  // The body comes first, because it is signed and most headers are not.
  return {
    id: firstText(payload.id, payload.event_id, delivery.get('webhook-id'), delivery.branded('event-id')),
    type: firstText(payload.type, payload.event, delivery.branded('event-type')) ?? '',
    deliveryId: delivery.branded('delivery-id') ?? null,
    test: delivery.branded('test')?.toLowerCase() === 'true',
    data: resourceOf(payload),
    payload,
  };
}

function resourceOf(payload: JsonObject): JsonObject {
  const { data } = payload;
  if (!isObject(data)) return payload;
  // Outside the envelope, `object` is one of the resource's own fields.
  return payload.object === 'event' && isObject(data.object) ? data.object : data;
}

const firstText = (...candidates: unknown[]): string | null =>
  candidates.find((item): item is string => typeof item === 'string' && item !== '') ?? null;
