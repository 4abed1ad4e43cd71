// The package's public types. They are promised for good, and import nothing, so that a user needs no other types.

/** The commonest fields of a resource. Which others it has depends on the event. */
export interface DialectResource {
  id?: string;
  /** Whole cents. */
  amount?: number;
  status?: string;
  external_id?: string | null;
  customer?: { name?: string; email?: string; document?: string; phone?: string };
  metadata?: Record<string, unknown>;
  [field: string]: unknown;
}

/** An event, as `render` gets it. */
export interface DialectEvent {
  id: string;
  /** The report's name, such as `charge.paid`. */
  type: string;
  /** An ISO 8601 time in UTC. */
  occurredAt: string;
  test: boolean;
  /**
   * The charge, payout or MED case as the `standard` dialect shows it, or the data that was passed on. After an erasure
   * it lacks `customer`, `metadata` and the extra fields.
   */
  resource: DialectResource;
  /** With `charge.refunded`: the refund that the event is about. */
  refund?: { id: string; amount: number; origin: string; reason: string | null; end_to_end_id: string | null };
}

export interface RenderedEvent {
  /** What merchants subscribe to. */
  name: string;
  /** Any text. It is sent as UTF-8. */
  body: string;
}

/** One attempt of a delivery, as `headers` gets it. */
export interface DialectAttempt extends RenderedEvent {
  eventId: string;
  deliveryId: string;
  /** From 1. */
  attempt: number;
  test: boolean;
  /** Unix seconds. */
  timestamp: number;
  /** The secrets in force, newest first. There are two during a rotation's grace. */
  secrets: [newest: string, ...older: string[]];
}

/** The default export of a dialect's file. Both functions are synchronous. */
export interface DialectModule {
  /** Runs once for each event, and again after an erasure. Null sends nothing. */
  render(event: DialectEvent): RenderedEvent | null;
  /** Runs once for each attempt. `Content-Type` is `application/json` unless it is given. */
  headers(attempt: DialectAttempt): Record<string, string | number | undefined>;
}
