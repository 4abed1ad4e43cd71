import { type ConnectionOptions, connectionOf } from '../http/options.js';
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

  constructor(options: ArautoClientOptions) {
    super(new Transport(connectionOf('apiKey', options.apiKey, options)));
    this.webhooks = new Webhooks(this.transport, options.webhookSignatureHeader);
  }

  /** Whose key this is, what it may do, and the account's brand. */
  account(): Promise<Account> {
    return this.transport.call('getAccount', {});
  }
}
