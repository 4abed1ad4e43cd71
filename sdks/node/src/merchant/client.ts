import { type ConnectionOptions, connectionOf, withIdempotencyKey } from '../http/options.js';
import { Resource, Transport } from '../http/transport.js';
import type { Account } from '../types.generated.js';
import { Charges, MedCases, Payouts } from './payments.js';
import { Sandbox } from './sandbox.js';
import { Webhooks } from './webhooks.js';

export interface ArautoClientOptions extends ConnectionOptions {
  /** A live or test key. An unset variable may be passed, and is reported. */
  apiKey: string | undefined;
  /** The default `signatureHeader` of `webhooks.verify` and `webhooks.parse`. */
  webhookSignatureHeader?: string | undefined;
}

/** The merchant's API. */
export class ArautoClient extends Resource {
  readonly webhooks: Webhooks;
  readonly charges = new Charges(this.transport);
  readonly payouts = new Payouts(this.transport);
  readonly medCases = new MedCases(this.transport);
  readonly sandbox = new Sandbox(this.transport);
  readonly #options: ArautoClientOptions;

  constructor(options: ArautoClientOptions) {
    super(new Transport(connectionOf('apiKey', options.apiKey, options)));
    this.webhooks = new Webhooks(this.transport, options.webhookSignatureHeader);
    this.#options = { ...options };
  }

  /** A client for one POST. For 24 hours, a repeat with the same key changes nothing and gets the first answer. */
  withIdempotencyKey(key: string): ArautoClient {
    return new ArautoClient(withIdempotencyKey(this.#options, key));
  }

  /** Whose key this is, what it may do, and the account's brand. */
  account(): Promise<Account> {
    return this.transport.call('getAccount', {});
  }
}
