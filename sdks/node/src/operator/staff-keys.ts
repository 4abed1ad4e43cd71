import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

/** Keys for the gateway's people and services, each with a role. */
export class StaffKeys extends Resource {
  /** Its `key` is shown only in this answer. */
  create(body: api.StaffKeyCreate): Promise<api.CreatedStaffKey> {
    return this.transport.call('createStaffKey', { body });
  }

  list(): Promise<api.StaffKeyList> {
    return this.transport.call('listStaffKeys', {});
  }

  revoke(id: string): Promise<api.Deleted> {
    return this.transport.call('revokeStaffKey', { id });
  }
}
