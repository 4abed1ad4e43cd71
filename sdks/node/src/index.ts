export {
  ArautoApiError,
  ArautoConfigurationError,
  ArautoConnectionError,
  ArautoError,
  ArautoSignatureError,
} from './errors.js';
export { ExactNumber, type JsonObject } from './json.js';
export { ArautoClient, type ArautoClientOptions } from './merchant/client.js';
export type { FeedOptions, FeedReader } from './merchant/feed.js';
export type { ReplayStart } from './merchant/replays.js';
export { type ActingOptions, ArautoOperatorClient, type ArautoOperatorClientOptions } from './operator/client.js';
export type { TypedReport } from './operator/events.js';
export type { PixQuery } from './operator/pix.js';
export type * from './types.generated.js';
export { type EventData, isEvent, parse, type WebhookEvent } from './verification/event.js';
export type { WebhookHeaders } from './verification/headers.js';
export { type RawBody, type VerifyOptions, verify, type WebhookSecrets } from './verification/signature.js';
