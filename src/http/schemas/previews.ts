import { Type } from '@sinclair/typebox';
import { EndpointUpdate } from './endpoints.js';

const Counted = (description: string) => Type.Integer({ minimum: 0, description });

export const EndpointChange = Type.Object(
  {
    ...EndpointUpdate.properties,
    delete: Type.Optional(Type.Boolean({ description: 'True previews a deletion, and not an update.' })),
  },
  { title: 'EndpointChange' },
);

export const EndpointPreview = Type.Object(
  {
    requeued: Counted('Its failing deliveries that go to the new URL at once.'),
    moved: Counted('Its queued deliveries that move to other endpoints.'),
    cancelled: Counted('Its queued deliveries that end with no successor.'),
    adopted: Counted("Other endpoints' failing deliveries that move to it."),
    more: Type.Boolean({ description: 'The queue is longer than one commit takes, so the counts are of its start.' }),
    changesWebhookUrlSecret: Type.Boolean({ description: "Another secret would sign payments' own `webhook_url`s." }),
  },
  { title: 'EndpointPreview' },
);
