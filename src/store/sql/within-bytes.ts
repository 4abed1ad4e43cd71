/** A transaction that reads or rewrites this much is short enough for no report to notice. */
const STEP_BYTES = 2 * 1024 * 1024;

/** The first rows whose sizes add up to at most `maxBytes`, but at least one. */
export function withinBytes<Row extends { bytes: number }>(rows: Row[], maxBytes = STEP_BYTES): Row[] {
  let bytesSoFar = 0;
  return rows.filter(({ bytes }, at) => {
    bytesSoFar += bytes;
    return at === 0 || bytesSoFar <= maxBytes;
  });
}
