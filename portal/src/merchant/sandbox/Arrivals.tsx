import type { ReactNode } from 'react';
import { LIVE_MS, type Read, useRead } from '../../api/queries';
import type { SandboxTimeline } from '../../api/types';
import { path } from '../../lib/url';
import { Loaded } from '../../ui/States';
import { EventLines } from '../deliveries/EventLines';

/** A test payment, and after it its disputes, each with what was sent. */
export function useTestPayment(id: string): Read<SandboxTimeline> {
  return useRead(path`/v1/sandbox/payments/${id}/timeline`, { refreshMs: LIVE_MS });
}

export function Arrivals({ resourceId }: { resourceId: string }): ReactNode {
  return (
    <Loaded query={useTestPayment(resourceId)}>
      {({ data }) => (
        <div className="card-body stack">
          <EventLines entries={data} />
        </div>
      )}
    </Loaded>
  );
}
