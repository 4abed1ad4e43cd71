import { Type } from '@sinclair/typebox';
import { Choice, Line, Nullable, Time, Whole } from '../../core/schema.js';

const { Optional, String: Text } = Type;

export const Count = Type.Integer({ minimum: 0 });
export const IdParams = Type.Object({ id: Text() });
export const Cursor = Line(200, { minLength: 0, description: "An earlier answer's `nextCursor`." });
export const ImportedSecret = Text({
  minLength: 1,
  maxLength: 512,
  'x-trim': true,
  'x-expected': 'text of 1 to 512 characters',
  description: "In a built-in dialect, 8 or more ASCII characters without spaces. In the gateway's own, any text.",
});
export const NextCursor = Nullable(Text({ description: 'Null on the last page.' }));
export const Bound = (description: string) =>
  Optional(Time({ description: `${description} A bare date, or a time without an offset, is UTC.`, 'x-utc': true }));
export const PageSize = (usual: number, most: number) =>
  Optional(Whole(1, most, { default: usual, 'x-clamp': true, description: 'A larger one is lowered to the maximum.' }));
export const StandardWarnings = Optional(
  Type.Array(Text(), { description: 'What was accepted, although Standard Webhooks rules it out.' }),
);
export const Deleted = Type.Object({ id: Text(), deleted: Type.Boolean() }, { title: 'Deleted' });

export const ErrorBody = Type.Object(
  {
    statusCode: Type.Integer(),
    error: Text(),
    code: Text({ description: 'A stable upper-case name.' }),
    message: Text(),
    requestId: Text(),
    fieldErrors: Optional(
      Type.Unsafe<Record<string, string[]>>({ type: 'object', additionalProperties: Type.Array(Text()) }),
    ),
    event: Optional(Text({ description: 'With LEGACY_WEBHOOK_EVENT: the retired name.' })),
    replacement: Optional(Text({ description: 'With LEGACY_WEBHOOK_EVENT: the name to use.' })),
  },
  { title: 'Error' },
);

export const PublishedEvent = Type.Object({ id: Text(), type: Text(), deliveries: Count }, { title: 'PublishedEvent' });

export const Brand = Type.Object(
  {
    id: Text(),
    name: Text(),
    dialect: Text({ description: "`moonip`, `moneyfly`, `standard`, or `custom` for the gateway's own." }),
    color: Nullable(Text({ description: 'As #rrggbb.' })),
    logo: Nullable(Text({ description: 'A data: URL of an image.' })),
    signatureHeader: Text(),
    testHeader: Text({ description: 'Empty if no header marks a test.' }),
    singleSignatureEvents: Type.Array(Text(), {
      description: 'Signed `sha256=`, so during a grace period only with the old secret.',
    }),
    timeoutSeconds: Type.Number(),
    retryDelaysSeconds: Type.Array(Type.Number()),
    moveDeliveries: Type.Boolean(),
    defaultMode: Choice(['all', 'live']),
    retiredEvents: Type.Unsafe<Record<string, string>>({
      type: 'object',
      additionalProperties: Text(),
      description: 'Each retired name with its replacement.',
    }),
  },
  { title: 'Brand' },
);

export const Ok = Type.Object({ status: Text() }, { title: 'Ok' });
