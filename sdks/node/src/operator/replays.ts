import { Resource } from '../http/transport.js';
import type { RealRun, ReplayStart } from '../merchant/replays.js';
import type * as api from '../types.generated.js';

/** Jobs that replay deliveries across tenants. */
export class Replays extends Resource {
  /** Replays every match, by default the FAILED and CANCELLED ones. `dryRun` only counts them. */
  start(body?: api.OperatorReplayCreate & RealRun): Promise<api.ReplayJob>;
  start(body: api.OperatorReplayCreate): Promise<ReplayStart>;
  start(body: api.OperatorReplayCreate = {}): Promise<ReplayStart> {
    return this.transport.call('startOperatorReplay', { body });
  }

  /** The recent jobs. */
  list(): Promise<api.ReplayJobList> {
    return this.transport.call('listOperatorReplays', {});
  }

  get(id: string): Promise<api.ReplayJob> {
    return this.transport.call('getOperatorReplay', { id });
  }

  /** What it has queued stays queued. */
  stop(id: string): Promise<api.ReplayJob> {
    return this.transport.call('stopOperatorReplay', { id });
  }
}
