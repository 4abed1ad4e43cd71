import { STATUS_CODES } from 'node:http';

export type FieldErrors = Record<string, string[]>;

interface ErrorDetails {
  fieldErrors?: FieldErrors;
  event?: string;
  replacement?: string;
}

/** A refusal that the caller can act on. Anything else that is thrown is our own fault. */
export class ApiError extends Error {
  constructor(
    readonly statusCode: number,
    readonly code: string,
    message: string,
    readonly details: ErrorDetails = {},
  ) {
    super(message);
  }

  toBody(requestId: string) {
    const { statusCode, code, message, details } = this;
    return { statusCode, error: STATUS_CODES[statusCode] ?? 'Error', code, message, requestId, ...details };
  }
}

export class StoreUnavailable extends ApiError {
  constructor(override readonly cause: unknown) {
    super(503, 'STORE_UNAVAILABLE', 'The database cannot be used right now. Try again shortly.');
  }
}

/** A `StoreUnavailable`'s own message is for callers. The operator needs the database's error behind it. */
export const causeOf = (error: unknown): unknown => (error instanceof StoreUnavailable ? error.cause : error);

/** Ends a transaction that has found that it must start again. `Store.write` then runs it once more. */
export class LostRace extends Error {}

/** A mistake in the flags, variables, config or database that whoever runs a command must mend. */
export class SetupError extends Error {}

export function fieldError(statusCode: number, code: string, field: string, reason: string): ApiError {
  return new ApiError(statusCode, code, `${field} ${reason}`, { fieldErrors: { [field]: [reason] } });
}

export const invalid = (field: string, reason: string): ApiError => fieldError(400, 'VALIDATION_ERROR', field, reason);

export const pastLimit = (field: string, reason: string): ApiError => fieldError(400, 'LIMIT_EXCEEDED', field, reason);

export const tooDeep = (field: string, levels: number): ApiError =>
  pastLimit(field, `is nested deeper than the limit of ${levels} levels`);

export const conflict = (field: string, reason: string): ApiError => fieldError(409, 'CONFLICT', field, reason);

/** For a step that the present state does not allow, where no one field is at fault. */
export const stateConflict = (message: string): ApiError => new ApiError(409, 'CONFLICT', message);

export const roleForbidden = (role: string, what: string): ApiError =>
  new ApiError(403, 'ROLE_FORBIDDEN', `A key with the role ${role} may not ${what}`);

export const notFound = (what: string): ApiError => new ApiError(404, 'NOT_FOUND', `No such ${what}`);

/** Clients resolve `.` and `..` in a URL's path, so nothing with such an id could ever be read or changed. */
export function requirePathSegment(field: string, id: string): void {
  if (id === '.' || id === '..') throw invalid(field, 'cannot be . or .., which a URL cannot name');
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const codeOf = (error: unknown): string =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : '';
