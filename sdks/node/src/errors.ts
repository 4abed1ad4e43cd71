import type { ErrorBody } from './types.generated.js';

/** The base of this package's errors. */
export class ArautoError extends Error {
  override name = 'ArautoError';
}

/** A mistake in the calling code, such as an empty secret. Trying again cannot help. */
export class ArautoConfigurationError extends ArautoError {
  override name = 'ArautoConfigurationError';
}

/** A request is not an authentic, recent webhook. The message names the likely cause. */
export class ArautoSignatureError extends ArautoError {
  override name = 'ArautoSignatureError';
}

/** No complete answer arrived. A write may still have taken effect. */
export class ArautoConnectionError extends ArautoError {
  override name = 'ArautoConnectionError';
}

/** The server answered with an error, a redirect, or something that is not the API's JSON. */
export class ArautoApiError extends ArautoError {
  override name = 'ArautoApiError';
  /** A stable upper-case name. `UNEXPECTED_RESPONSE` means that the answer was not the API's. */
  readonly code: string;
  readonly requestId: string | undefined;
  readonly fieldErrors: Record<string, string[]>;

  constructor(
    readonly status: number,
    readonly body: Partial<ErrorBody>,
    readonly retryAfterSeconds?: number,
  ) {
    super(body.message);
    this.code = body.code ?? 'UNEXPECTED_RESPONSE';
    this.requestId = body.requestId;
    this.fieldErrors = body.fieldErrors ?? {};
  }
}
