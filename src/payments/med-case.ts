import { sha256 } from '../core/ids.js';
import { toCanonicalJson, toJson } from '../core/json.js';
import { firstAmount, refuseOtherMoney, spliced } from './common.js';
import { type Decision, MED_CASE_TYPES, type MedCaseFact, type MedCaseType } from './facts.js';
import type { PaymentKind, PaymentReport } from './kind.js';
import { PERSONAL_MED_FIELDS, without } from './personal-fields.js';
import { MedCaseData, type PublicMedCase } from './schemas.js';
import { metadataTerms } from './search-terms.js';

type Fields = Omit<PublicMedCase, 'charge_metadata'> & { /** JSON text. */ charge_metadata: string | null };

export interface MedCaseState {
  id: string;
  fields: Fields;
  /** The newest `updated_at` that a report stated. A time that we filled in must not outrank the operator's. */
  statedUpdatedAt?: string;
  /** The amount that `med_case.created` told, which an update may have changed since. */
  createdAmount?: number;
  announcedOutcome?: string;
  announced: string[];
}

type MedCaseReport = PaymentReport<MedCaseType, MedCaseData>;

export const ENDED_MED_STATUSES = ['accepted', 'rejected', 'closed'];

export function publicMedCase({ fields }: MedCaseState): PublicMedCase {
  return { ...fields, charge_metadata: spliced(fields.charge_metadata ?? undefined) ?? null };
}

function blankFields({ data, at, chargeMetadata }: MedCaseReport): Fields {
  const created_at = data.created_at ?? at;
  return {
    id: data.id,
    object: 'med_case',
    type: 'med',
    status: 'open',
    amount: firstAmount(data),
    currency: 'BRL',
    charge_id: null,
    charge_metadata: chargeMetadata ?? null,
    customer_name: null,
    reason: null,
    response_deadline: null,
    evidence_requested_at: null,
    appeal_reason: null,
    appealed_at: null,
    evidence_count: 0,
    money_outcome: null,
    opened_at: created_at,
    closed_at: null,
    created_at,
    updated_at: created_at,
  };
}

function mergedFields(known: Fields, { charge_metadata, ...plain }: MedCaseData): Fields {
  const fields = { ...known, ...plain };
  if (charge_metadata !== undefined) fields.charge_metadata = charge_metadata && toJson(charge_metadata);
  return fields;
}

/** Breaks a tie: an ended status beats an open one, and then an outcome beats none. */
const progress = (fields: Fields): number =>
  (ENDED_MED_STATUSES.includes(fields.status) ? 2 : 0) + (fields.money_outcome ? 1 : 0);

function isStale(known: MedCaseState, fields: Fields, { type, data }: MedCaseReport): boolean {
  if (data.updated_at && known.statedUpdatedAt && data.updated_at !== known.statedUpdatedAt) {
    return data.updated_at < known.statedUpdatedAt;
  }
  if (data.updated_at && !known.statedUpdatedAt && type === 'med_case.updated') return false;
  if (type === 'med_case.created' && !(data.updated_at && known.statedUpdatedAt)) return true;
  const ahead = progress(fields) - progress(known.fields);
  if (ahead >= 0) refuseOtherMoney(known.fields, data.updated_at ? data : {});
  return ahead < 0 || (ahead === 0 && type === 'med_case.created');
}

/** An update is named by its content, without the personal fields, which an erasure takes out of later repeats. */
function keyOf({ type, data }: MedCaseReport): string {
  if (type === 'med_case.created') return type;
  const content = data.updated_at ? without(data, PERSONAL_MED_FIELDS) : data;
  return `${type}:${sha256(toCanonicalJson(content)).slice(0, 16)}`;
}

/** Without `updated_at`, a case can return to an earlier content. Only a later stated time tells that from a retry. */
function keyAmongKnown({ announced, fields }: MedCaseState, report: MedCaseReport): string {
  const { type, data, at, atIsStated } = report;
  const key = keyOf(report);
  if (type === 'med_case.created' || data.updated_at || !announced.includes(key)) return key;
  const returns = atIsStated && at > fields.updated_at && toJson(mergedFields(fields, data)) !== toJson(fields);
  return returns ? `${key}@${at}` : (announced.findLast((each) => each.startsWith(key)) ?? key);
}

export function decideMedCase(known: MedCaseState | undefined, report: MedCaseReport): Decision<MedCaseState> {
  const { type, data, at } = report;
  const key = known ? keyAmongKnown(known, report) : keyOf(report);
  if (known?.announced.includes(key)) {
    if (type === 'med_case.created')
      refuseOtherMoney(known.fields, data.amount === known.createdAmount ? without(data, ['amount']) : data);
    else if (!data.updated_at || data.updated_at === known.statedUpdatedAt) refuseOtherMoney(known.fields, data);
    return { state: known, facts: [], reported: key };
  }
  const fields = mergedFields(known?.fields ?? blankFields(report), data);
  // The newest update again, told with more or fewer of its fields.
  const lastUpdate = known?.announced.findLast((each) => each !== 'med_case.created');
  if (known && lastUpdate && type === 'med_case.updated' && data.updated_at && toJson(fields) === toJson(known.fields))
    return { state: known, facts: [], reported: lastUpdate };
  if (known && isStale(known, fields, report)) {
    // A late report may be the only one that names the charge.
    const state = { ...known, fields: { ...known.fields, charge_id: known.fields.charge_id ?? fields.charge_id } };
    return { state, facts: [], reported: key, ignored: 'A newer state of the case is already known' };
  }
  if (type === 'med_case.updated') fields.updated_at = data.updated_at ?? at;

  const state: MedCaseState = { ...known, id: data.id, fields, announced: [...(known?.announced ?? []), key] };
  state.statedUpdatedAt = data.updated_at ?? state.statedUpdatedAt;
  if (type === 'med_case.created') state.createdAmount = fields.amount;
  const resource = publicMedCase(state);
  const facts: MedCaseFact[] = [{ kind: 'med_case', key, type, resource }];
  if (fields.money_outcome && fields.money_outcome !== state.announcedOutcome && fields.status !== 'accepted') {
    state.announcedOutcome = fields.money_outcome;
    facts.push({ kind: 'med_case', key: `${key}/resolved`, type: 'med.resolved', resource });
  }
  return { state, facts, reported: key };
}

export const medCaseKind: PaymentKind<MedCaseType, MedCaseData, MedCaseState, PublicMedCase> = {
  label: 'MED case',
  types: MED_CASE_TYPES,
  schema: MedCaseData,
  decide: decideMedCase,
  view: publicMedCase,
  summary: ({ fields }) => ({ status: fields.status, chargeId: fields.charge_id }),
  searchTerms: ({ fields }) => metadataTerms(fields.charge_metadata),
  personal: {
    isIn: ({ fields }) => PERSONAL_MED_FIELDS.some((field) => fields[field]),
    scrubState(medCase) {
      const fields = { ...medCase.fields };
      for (const field of PERSONAL_MED_FIELDS) fields[field] = null;
      return { ...medCase, fields };
    },
    scrubData: (data) => without(data, PERSONAL_MED_FIELDS),
  },
};
