import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';
import type { RealRun, ReplayStart } from './replays.js';

// The server answers these only after the receiver has, or has timed out.
const TEST_SECONDS = 10;
const CHECK_SECONDS = 120;

export class Endpoints extends Resource {
  /** Its `secret` is shown only in this answer. */
  create(body: api.EndpointCreate): Promise<api.CreatedEndpoint> {
    return this.transport.call('createEndpoint', { body });
  }

  /** All of them, even if the server needs several pages. */
  async list(): Promise<api.EndpointList> {
    let { nextCursor: cursor, ...list } = await this.transport.call('listEndpoints', { query: {} });
    while (cursor) {
      const page = await this.transport.call('listEndpoints', { query: { cursor } });
      list.data.push(...page.data);
      cursor = page.nextCursor;
    }
    return list;
  }

  get(id: string): Promise<api.Endpoint> {
    return this.transport.call('getEndpoint', { id });
  }

  /** Changes only what is given. */
  update(id: string, body: api.EndpointUpdate): Promise<api.Endpoint> {
    return this.transport.call('updateEndpoint', { id, body });
  }

  delete(id: string): Promise<api.DeletedEndpoint> {
    return this.transport.call('deleteEndpoint', { id });
  }

  /** Replaces the secret at once, or lets both sign for `graceSeconds`. */
  rotateSecret(id: string, body: api.SecretRotation = {}): Promise<api.RotatedSecret> {
    return this.transport.call('rotateEndpointSecret', { id, body });
  }

  /** Sends one sample delivery, marked as a test, and reports the receiver's answer. */
  test(id: string, body: api.TestRequest = {}): Promise<api.TestResult> {
    return this.transport.call('testEndpoint', { id, body }, { extraSeconds: TEST_SECONDS });
  }

  /** Tries the receiver against the production checklist. Each failed check says what to fix. */
  check(id: string): Promise<api.CheckResult> {
    return this.transport.call('checkEndpoint', { id }, { extraSeconds: CHECK_SECONDS });
  }

  /** What `create` would do to queued deliveries. It changes nothing. */
  previewCreate(body: api.EndpointCreate): Promise<api.EndpointPreview> {
    return this.transport.call('previewEndpointCreation', { body });
  }

  previewUpdate(id: string, body: api.EndpointUpdate): Promise<api.EndpointPreview> {
    return this.transport.call('previewEndpointChange', { id, body });
  }

  previewDelete(id: string): Promise<api.EndpointPreview> {
    return this.transport.call('previewEndpointChange', { id, body: { delete: true } });
  }

  /** Starts a job that sends it the events it never had a delivery for. Follow it with `webhooks.replays`. */
  recover(id: string, body: api.Recovery & RealRun): Promise<api.ReplayJob>;
  recover(id: string, body: api.Recovery): Promise<ReplayStart>;
  recover(id: string, body: api.Recovery): Promise<ReplayStart> {
    return this.transport.call('recoverEndpoint', { id, body });
  }
}
