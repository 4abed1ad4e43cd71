import type { Context } from '../../context.js';
import type { Actor } from '../../core/actor.js';
import { invalid } from '../../core/errors.js';
import { withoutPersonalData } from '../../payments/kinds.js';
import { recordAudit } from '../../store/audit.js';
import { erasePix, type StoredPix } from '../../store/pix.js';
import {
  type Resource,
  type RowRef,
  resourcesByKey,
  saveResources,
  saveScrubbedResources,
} from '../../store/resources.js';
import { withdrawAnswersAfter } from '../../store/saved-answers.js';
import type { Transaction } from '../../store/transaction.js';
import { callbacksMentioning, eraseCallbacks, idsKnownToProviders } from './callback-data.js';
import { eraseEvents } from './erase-events.js';
import {
  checkedDocument,
  eventsAbout,
  type Found,
  findByDocument,
  findByIds,
  tenantsOfDocument,
  withMedCases,
} from './find.js';
import { pixAbout, pixOfDocument } from './pix-data.js';

type Parts = Pick<Context, 'store' | 'tenantCache'>;

export interface ErasureRequest {
  /** Absent for all tenants. */
  tenant?: number;
  document?: string;
  resourceIds?: string[];
  dryRun?: boolean;
}

const PIX_IN_STEP = 100;

/** Reads the payments again under their tenant's lock, so that no report is lost between the read and the write. */
async function lockedAndScrubbed(transaction: Transaction, tenant: number, refs: RowRef[]): Promise<Resource[]> {
  await transaction.lockTenants([tenant]);
  const payments = await withMedCases(transaction, await resourcesByKey(transaction, refs));
  return payments.map((resource) => ({ ...resource, payment: withoutPersonalData(resource.payment), erased: true }));
}

/** One erasure. It works in short transactions, so that reports and deliveries go on between them. */
class Erasure {
  readonly counts = { resources: 0, events: 0, pix: 0, callbacks: 0 };
  /** A row can be reached in several ways, and is counted once. */
  private readonly seen = new Set<string>();
  /** Searching the kept callbacks reads them all, so it is done once, for the ids of all that was found. */
  private readonly providersIds: string[] = [];
  private readonly unfinished: { tenant: number; payments: RowRef[] }[] = [];

  constructor(
    private readonly parts: Parts,
    private readonly dryRun: boolean,
  ) {}

  async ofFound(tenant: number, found: Found): Promise<void> {
    const { store } = this.parts;
    const payments = await this.markErased(tenant, [...found.payments, ...found.formerPayments]);
    this.counts.resources += this.unseen(payments).length;
    const events = this.unseen([...found.events, ...(await eventsAbout(store.reader, payments))]);
    this.counts.events += await eraseEvents(this.parts, tenant, events, this.dryRun);
    const pix = await pixAbout(store.reader, payments);
    for (const id of idsKnownToProviders(payments, pix)) this.providersIds.push(id);
    await this.ofPix(pix);
    if (payments.length > 0) this.unfinished.push({ tenant, payments: payments.map(({ key }) => ({ tenant, key })) });
  }

  /** What the person is found by goes last, so that a repeat still finds the rest if this run is cut off. */
  async finish(document: string | undefined, onlyTenant: number | undefined): Promise<void> {
    const { store } = this.parts;
    const pix = document ? await pixOfDocument(store.reader, document, onlyTenant) : [];
    await this.ofCallbacks([...(document ? [document] : []), ...this.providersIds, ...idsKnownToProviders([], pix)]);
    await this.ofPix(pix);
    if (this.dryRun) return;
    for (const { tenant, payments } of this.unfinished) {
      await store.write(async (transaction) =>
        saveScrubbedResources(transaction, await lockedAndScrubbed(transaction, tenant, payments)),
      );
    }
    // The server cannot open a saved answer to see whose data it holds, so all of them go.
    for (let cursor: string | undefined = ''; cursor !== undefined; ) {
      const after: string = cursor;
      cursor = await store.write((transaction) => withdrawAnswersAfter(transaction, after));
    }
    await store.purge();
  }

  private async ofPix(found: StoredPix[]): Promise<void> {
    const pix = found.filter(({ id }) => this.isNew(`pix ${id}`));
    this.counts.pix += pix.filter(({ personalAt }) => personalAt !== null).length;
    if (this.dryRun) return;
    for (let at = 0; at < pix.length; at += PIX_IN_STEP)
      await this.parts.store.write((transaction) => erasePix(transaction, pix.slice(at, at + PIX_IN_STEP)));
  }

  private async ofCallbacks(words: string[]): Promise<void> {
    const { store } = this.parts;
    for await (const found of callbacksMentioning(store.reader, new Set(words))) {
      this.counts.callbacks += found.length;
      if (!this.dryRun) await eraseCallbacks(store, found);
    }
  }

  /** From this commit on, no new event of these payments holds personal data. Gives them with their MED cases. */
  private async markErased(tenant: number, found: Resource[]): Promise<Resource[]> {
    const { store } = this.parts;
    if (this.dryRun || found.length === 0) return withMedCases(store.reader, found);
    return store.write(async (transaction) => {
      const payments = await lockedAndScrubbed(transaction, tenant, found);
      saveResources(transaction, payments);
      return payments;
    });
  }

  private unseen<Row extends RowRef>(rows: Row[]): Row[] {
    return rows.filter(({ tenant, key }) => this.isNew(`${tenant} ${key}`));
  }

  private isNew(name: string): boolean {
    return !this.seen.has(name) && Boolean(this.seen.add(name));
  }
}

/** Removes personal fields and `metadata` from every copy, or with `dryRun` only counts what it would reach. */
export async function erase(parts: Parts, actor: Actor, request: ErasureRequest) {
  const { store } = parts;
  const { tenant, resourceIds = [], dryRun = false } = request;
  if ((request.document === undefined) === (resourceIds.length === 0))
    throw invalid('document', 'or resourceIds is required, and not both');
  const document = request.document === undefined ? undefined : checkedDocument(request.document);
  if (tenant === undefined && document === undefined)
    throw invalid('allTenants', "takes a document, since resourceIds are one tenant's own");
  if (!dryRun) {
    // An erasure has many commits. Its entry goes in the first, so that one that is cut off has it too.
    const changes = { by: { old: null, new: document === undefined ? 'resourceIds' : 'document' } };
    await store.write((transaction) =>
      recordAudit(transaction, actor, {
        action: 'personal_data.erased',
        tenant: tenant ?? null,
        target: null,
        changes,
      }),
    );
  }

  const erasure = new Erasure(parts, dryRun);
  const tenants = tenant === undefined ? await tenantsOfDocument(store.reader, document ?? '') : [tenant];
  for (const key of tenants) {
    const finding = document
      ? findByDocument(store.reader, key, document, { halfErasedToo: true })
      : findByIds(store.reader, key, resourceIds);
    for await (const found of finding) await erasure.ofFound(key, found);
  }
  await erasure.finish(document, tenant);
  return { ...erasure.counts, cancelledDeliveries: 0, dryRun };
}
