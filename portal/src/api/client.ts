import { LosslessNumber, parse } from 'lossless-json';
import { ROOT } from '../lib/root';
import { adminKey, portalToken } from './session';
import type { ErrorBody } from './types';

export class ApiError extends Error {
  /** Zero when no answer came. */
  readonly status: number;
  readonly body: Partial<ErrorBody>;

  constructor(status: number, body: Partial<ErrorBody> = {}) {
    super(body.message ?? `HTTP ${status}`);
    this.status = status;
    this.body = body;
  }

  /** The credential itself was turned down, so no other request will do better. */
  get endsSession(): boolean {
    return this.status === 401 || this.body.code === 'TENANT_SUSPENDED';
  }
}

export interface RequestOptions {
  body?: object;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

const keepDigits = (digits: string): number | LosslessNumber =>
  String(Number(digits)) === digits ? Number(digits) : new LosslessNumber(digits);

export async function request<T>(
  method: 'GET' | 'POST' | 'PATCH' | 'DELETE',
  path: string,
  { body, headers, signal }: RequestOptions = {},
): Promise<T> {
  const credential = path.startsWith('/admin/') ? adminKey : portalToken;
  const response = await fetch(ROOT + path, {
    method,
    signal,
    body: JSON.stringify(body),
    headers: {
      authorization: `Bearer ${credential.get()}`,
      ...(body && { 'content-type': 'application/json' }),
      ...headers,
    },
  }).catch(() => {
    throw new ApiError(0);
  });
  // A proxy in front of the server may answer an error with a page of its own.
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => ({})));
  return parse(await response.text(), null, { parseNumber: keepDigits }) as T;
}
