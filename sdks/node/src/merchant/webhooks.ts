import { iteratePages } from '../http/pages.js';
import { Resource, type Transport } from '../http/transport.js';
import type * as api from '../types.generated.js';
import { parse, type WebhookEvent } from '../verification/event.js';
import type { WebhookHeaders } from '../verification/headers.js';
import { type RawBody, type VerifyOptions, verify, type WebhookSecrets } from '../verification/signature.js';
import { Deliveries } from './deliveries.js';
import { Endpoints } from './endpoints.js';
import { type FeedOptions, FeedReader, readFeed } from './feed.js';
import { Replays } from './replays.js';

export class Webhooks extends Resource {
  readonly endpoints = new Endpoints(this.transport);
  readonly deliveries = new Deliveries(this.transport);
  readonly replays = new Replays(this.transport);
  readonly #signatureHeader: string | undefined;

  constructor(transport: Transport, signatureHeader: string | undefined) {
    super(transport);
    this.#signatureHeader = signatureHeader;
  }

  /** The package's `verify`, with the client's `webhookSignatureHeader` as a default. */
  verify(body: RawBody, headers: WebhookHeaders, secret: WebhookSecrets, options?: VerifyOptions): boolean {
    return verify(body, headers, secret, this.#withDefaults(options));
  }

  /** The package's `parse`, with the client's `webhookSignatureHeader` as a default. */
  parse(body: RawBody, headers: WebhookHeaders, secret: WebhookSecrets, options?: VerifyOptions): WebhookEvent {
    return parse(body, headers, secret, this.#withDefaults(options));
  }

  /** One page for reconciliation: a row for each delivery, newest first. */
  events(query: api.ListEventsQuery = {}): Promise<api.EventPage> {
    return this.transport.call('listEvents', { query });
  }

  /** The rows of every page of `events`. */
  iterateEvents(filters: api.ListEventsQuery = {}): AsyncGenerator<api.Delivery, void> {
    return this.deliveries.iterate(filters);
  }

  /** One page of all events, subscribed or not, oldest first. `wait` holds an empty answer up to 30 seconds. */
  feed(query: api.ReadFeedQuery & { payload: 'text' }): Promise<api.TextFeedPage>;
  feed(query?: api.ReadFeedQuery): Promise<api.FeedPage>;
  feed(query: api.ReadFeedQuery = {}): Promise<api.FeedPage | api.TextFeedPage> {
    return readFeed(this.transport, query);
  }

  /** The events after a cursor, or after `'now'`, which is the moment when the loop starts. */
  iterateFeed(options: FeedOptions & { payload: 'text' }): FeedReader<api.TextFeedEvent>;
  iterateFeed(options?: FeedOptions): FeedReader;
  iterateFeed(options: FeedOptions = {}): FeedReader<unknown> {
    return new FeedReader(this.transport, options);
  }

  /** How many retained deliveries have each status. */
  stats(query: api.GetStatsQuery = {}): Promise<api.Stats> {
    return this.transport.call('getStats', { query });
  }

  /** Attempts by hour and by endpoint, over the last 24 hours by default. */
  overview(query: api.GetOverviewQuery = {}): Promise<api.Overview> {
    return this.transport.call('getOverview', { query });
  }

  /** The event names of this account's dialect, each with an example body. */
  eventCatalog(): Promise<api.CatalogEntry[]> {
    return this.transport.call('getEventCatalog', {});
  }

  /** Replaces the account's secret, which signs `webhook_url` deliveries while no endpoint takes live events. */
  rotateSecret(body: api.SecretRotation = {}): Promise<api.RotatedSecret> {
    return this.transport.call('rotateAccountSecret', { body });
  }

  /** One page of who changed what in this account, newest first. */
  audit(query: api.ListAuditEntriesQuery = {}): Promise<api.AuditPage> {
    return this.transport.call('listAuditEntries', { query });
  }

  /** The entries of every page of `audit`. */
  iterateAudit(filters: api.ListAuditEntriesQuery = {}): AsyncGenerator<api.AuditEntry, void> {
    return iteratePages(filters, (query) => this.audit(query));
  }

  #withDefaults(options: VerifyOptions | undefined): VerifyOptions {
    return { ...options, signatureHeader: options?.signatureHeader ?? this.#signatureHeader };
  }
}
