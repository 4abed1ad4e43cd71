import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

// The server answers these only after the receiver has, or has timed out.
const TEST_SECONDS = 10;
const CHECK_SECONDS = 120;

export class Endpoints extends Resource {
  /** Its `secret` is shown only in this answer. */
  create(body: api.EndpointCreate): Promise<api.CreatedEndpoint> {
    return this.transport.call('createEndpoint', { body });
  }

  list(): Promise<api.EndpointList> {
    return this.transport.call('listEndpoints', {});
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
}
