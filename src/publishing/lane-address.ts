import { withoutPassword, withoutQueryValues } from '../outbound/target.js';
import { type LaneRef, nameOfLane } from '../store/counters.js';
import { describeLanes } from '../store/delivery-listing.js';
import type { Reader } from '../store/driver.js';

export interface LaneAddress {
  tenant: string;
  /** Null for a `webhook_url`. */
  endpointId: string | null;
  url: string | null;
}

export const byLane = <Row extends LaneRef>(rows: Row[]): Map<string, Row> =>
  new Map(rows.map((row) => [nameOfLane(row), row]));

/** Where each lane leads, as alerts and overviews say it. A payment's own URL can name its payer, so only its origin is told. */
export async function addressesOf(reader: Reader, lanes: LaneRef[]): Promise<Map<string, LaneAddress>> {
  return new Map(
    (await describeLanes(reader, lanes)).map(({ tenantId, endpointId, url, ...lane }) => [
      nameOfLane(lane),
      {
        tenant: tenantId,
        endpointId,
        url: url && (endpointId ? withoutQueryValues(withoutPassword(url)) : new URL(url).origin),
      },
    ]),
  );
}
