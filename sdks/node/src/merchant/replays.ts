import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

/** A dry run makes no job, so its `id` is null. */
export type ReplayStart = api.ReplayJob | api.ReplayDryRun;
export type RealRun = { dryRun?: false | undefined };

/** Jobs that replay any number of deliveries. */
export class Replays extends Resource {
  /** Replays every match, by default the FAILED and CANCELLED ones. `dryRun` only counts them. */
  start(body?: api.ReplayCreate & RealRun): Promise<api.ReplayJob>;
  start(body: api.ReplayCreate): Promise<ReplayStart>;
  start(body: api.ReplayCreate = {}): Promise<ReplayStart> {
    return this.transport.call('startReplay', { body });
  }

  /** The recent jobs. */
  list(): Promise<api.ReplayJobList> {
    return this.transport.call('listReplays', {});
  }

  get(id: string): Promise<api.ReplayJob> {
    return this.transport.call('getReplay', { id });
  }

  /** What it has queued stays queued. */
  stop(id: string): Promise<api.ReplayJob> {
    return this.transport.call('stopReplay', { id });
  }
}
