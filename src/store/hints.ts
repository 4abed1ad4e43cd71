/** What a commit changed, for whoever waits for work, on this server or another. It may be lost, so they also poll. */
export type CommitHint =
  /** A lane's track has a delivery that comes due then. */
  | { kind: 'due'; tenant: number; lane: number; track: number; dueAt: number }
  /** A lane's receiver has asked to be left alone for this long. */
  | { kind: 'overloaded'; tenant: number; lane: number; pauseMs: number }
  /** A lane's endpoint has a new URL, so what was learnt about the old one no longer holds. */
  | { kind: 'newUrl'; tenant: number; lane: number }
  /** A tenant's feed has new events. */
  | { kind: 'events'; tenant: number };
