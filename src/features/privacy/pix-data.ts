import { unique } from '../../core/collections.js';
import type { Reader } from '../../store/driver.js';
import { pixMentioning, pixOfCharges, type StoredPix, unlinkedPixOfTxids } from '../../store/pix.js';
import { liveTxidsOf, type Resource } from '../../store/resources.js';

/** The Pix that are linked to these charges, whether they pay them or not, and the unlinked ones with their txids. */
export async function pixAbout(reader: Reader, payments: Resource[]): Promise<StoredPix[]> {
  const txids = unique(payments.flatMap(liveTxidsOf));
  return (await Promise.all([pixOfCharges(reader, payments), unlinkedPixOfTxids(reader, txids)])).flat();
}

/** The Pix that name the document. With a tenant, only its own and those that match no charge. */
export async function pixOfDocument(reader: Reader, document: string, tenant?: number): Promise<StoredPix[]> {
  const pix = await pixMentioning(reader, document);
  return pix.filter((each) => tenant === undefined || each.tenant === null || each.tenant === tenant);
}
