/** A statement, run `count` times. `values` holds the parameters of all its runs, one run after another. */
export interface Step {
  sql: string;
  count: number;
  values: unknown[];
  /** Several statements without parameters. */
  script?: boolean;
}

export interface Request {
  steps: Step[];
  /** The steps continue a transaction, and must not run if it has failed. */
  continues: boolean;
}

/** The rows of the last step, or why a step failed. */
export type Answer = { columns: string[]; rows: unknown[][] } | { error: { message: string; code: string } };

export interface ThreadOptions {
  path: string;
  role: 'writer' | 'reader' | 'checkpointer';
}
