/** The spans of one report: its own, and within it that of its commit. */
export interface ReportTrace {
  /** Names the commit's span, in W3C's format. It is stored with the report's events, so any server can continue the trace. */
  traceparent: string;
  end(attributes: SpanAttributes, errorCode?: string): void;
}

export type SpanAttributes = Record<string, string | number | undefined>;

export interface FinishedAttempt {
  /** That of its event. Without one, the attempt starts a trace of its own. */
  traceparent: string | undefined;
  startedAt: number;
  endedAt: number;
  attributes: SpanAttributes;
  errorCode: string | undefined;
}

/** Spans hold ids, types and outcomes. They never hold a URL, a body or an error's text, which may be secret or personal. */
export interface Tracing {
  startReport(traceparent: string | undefined): ReportTrace;
  recordAttempt(attempt: FinishedAttempt): void;
  /** Exports what is left. */
  close(): Promise<void>;
}
