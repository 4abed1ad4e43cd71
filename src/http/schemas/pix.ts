import { Type } from '@sinclair/typebox';
import { Cents, Choice, ForeignId, Line, Nullable, Time } from '../../core/schema.js';
import { ALARM_REASONS, DESK_ACTIONS, HOLD_REASONS, PIX_STATUSES } from '../../core/vocabulary.js';
import { PIX_COMPONENTS, type PixComponents } from '../../payments/observations.js';
import { NextCursor, PageSize } from './common.js';

const { Optional, String: Text } = Type;

const Components = Type.Unsafe<PixComponents>({
  type: 'object',
  properties: Object.fromEntries(PIX_COMPONENTS.map((name) => [name, Cents()])),
  description: '`componentesValor`, in cents.',
});
const Resolution = Type.Object(
  { action: Choice(DESK_ACTIONS), note: Text(), by: Text({ description: 'The name of the key.' }), at: Time() },
  { description: "The desk's last decision." },
);

export const Pix = Type.Object(
  {
    id: Text({ description: 'Works wherever a route takes an `endToEndId`, which an invalid item may lack.' }),
    endToEndId: Nullable(Text({ description: "The provider's own id for the payment, if it gives none." })),
    txid: Nullable(Text()),
    amount: Nullable(Cents()),
    remaining: Nullable(Cents()),
    components: Nullable(Components),
    status: Choice(PIX_STATUSES),
    reason: Nullable(
      Text({
        description: `Held: ${HOLD_REASONS.join(', ')}. Any status: ${ALARM_REASONS.join(', ')}. Invalid: what could not be read.`,
      }),
    ),
    open: Type.Boolean({ description: 'It waits for a decision at the desk.' }),
    provider: Text(),
    tenant: Nullable(Text()),
    chargeId: Nullable(Text()),
    payerDocument: Nullable(Text()),
    payerName: Nullable(Text()),
    message: Nullable(Text({ description: '`infoPagador`.' })),
    receiverKey: Nullable(Text()),
    refunds: Type.Array(Type.Object({ id: Text(), rtrId: Nullable(Text()), amount: Cents(), status: Text() }), {
      description: 'Those from callbacks. Reported ones count in `remaining` too.',
    }),
    resolution: Nullable(Resolution),
    raw: Nullable(Text({ description: 'The item as it came, for an invalid one.' })),
    paidAt: Time({ description: "The provider's time, or else `receivedAt`." }),
    receivedAt: Time(),
  },
  { title: 'Pix' },
);
export const PixPage = Type.Object({ data: Type.Array(Pix), nextCursor: NextCursor }, { title: 'PixPage' });
export const PixParams = Type.Object({ endToEndId: Line(400, { 'x-trim': false }) });

const period = {
  since: Optional(Time({ 'x-utc': true, description: 'Paid at this time or later.' })),
  until: Optional(Time({ 'x-utc': true, description: 'Paid at this time or earlier.' })),
};
export const ProviderPixQuery = Type.Object({
  status: Optional(Choice(PIX_STATUSES)),
  limit: PageSize(100, 1000),
  cursor: Optional(Line(600, { minLength: 0, description: "An earlier answer's `nextCursor`." })),
});
export const PixQuery = Type.Object({
  open: Optional(Choice(['true', 'false'])),
  provider: Optional(Line(255, { 'x-case': 'lower' })),
  tenant: Optional(Line(128)),
  ...period,
  q: Optional(Line(400, { description: 'An end-to-end id, a `txid`, or a CPF or CNPJ in any punctuation.' })),
  format: Optional(Choice(['json', 'csv'], { description: '`csv` streams all that match, without pages.' })),
  ...ProviderPixQuery.properties,
});

const Note = Text({
  minLength: 1,
  maxLength: 2000,
  'x-trim': true,
  'x-expected': 'text of 1 to 2000 characters that says why',
  description: "Kept for good, so leave a person's name or document out.",
});
export const PixNote = Type.Object({ note: Note }, { title: 'PixNote' });
export const PixAcceptance = Type.Object(
  {
    tenant: Optional(Line(128)),
    chargeId: Optional(ForeignId({ description: 'By default, the charge that the Pix is linked to.' })),
    note: Note,
  },
  { title: 'PixAcceptance' },
);

const balance = { received: Cents(), applied: Cents(), returned: Cents(), open: Cents(), dismissed: Cents() };
export const ReconciliationQuery = Type.Object(period);
export const Reconciliation = Type.Object(
  { ...balance, rows: Type.Array(Type.Object({ provider: Text(), tenant: Nullable(Text()), ...balance })) },
  { title: 'Reconciliation', description: '`received` always equals the other four.' },
);
