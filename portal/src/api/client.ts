// The server's own parser, which keeps the digits of a payload's numbers and the order of its keys.
import { parseJson } from '../../../src/core/json';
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

  /** The server may have done what was asked, although no answer says so. */
  get isUncertain(): boolean {
    return this.status === 0 || this.status >= 500 || this.body.code === 'REQUEST_IN_PROGRESS';
  }
}

export type Call = [method: 'GET' | 'POST' | 'PATCH' | 'DELETE', path: string, body?: object];

export interface RequestOptions {
  /** In the console: the tenant that a merchant's route is called for. */
  tenant?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

async function send<T>(
  [method, path, body]: Call,
  { tenant, headers, signal }: RequestOptions,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const isOperators = path.startsWith('/admin/');
  const noAnswer = (): never => {
    throw new ApiError(0);
  };
  const response = await fetch(ROOT + path, {
    method,
    signal,
    body: JSON.stringify(body),
    headers: {
      authorization: `Bearer ${(isOperators || tenant ? adminKey : portalToken).get()}`,
      ...(tenant && !isOperators && { 'x-arauto-tenant': tenant }),
      ...(body && { 'content-type': 'application/json' }),
      ...headers,
    },
  }).catch(noAnswer);
  // A proxy in front of the server may answer an error with a page of its own.
  if (!response.ok) throw new ApiError(response.status, await response.json().catch(() => ({})));
  return read(response).catch(noAnswer);
}

export function request<T>(call: Call, options: RequestOptions = {}): Promise<T> {
  return send(call, options, async (response) => parseJson(await response.text()) as T);
}

function saveFile(content: Blob, fileName: string): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves the answer as a file. A plain link could not send the key. */
export async function download(call: Call, fileName: string): Promise<void> {
  saveFile(await send(call, {}, (response) => response.blob()), fileName);
}

/** Saves every page of a POST's answer as one JSON list. Each page keeps its text, and so its digits. */
export async function downloadPages(path: string, body: object, fileName: string): Promise<void> {
  const pages: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await send(['POST', path, { ...body, cursor }], {}, (response) => response.text());
    pages.push(page);
    cursor = (JSON.parse(page) as { nextCursor: string | null }).nextCursor ?? undefined;
  } while (cursor);
  saveFile(new Blob([`[${pages.join(',\n')}]`], { type: 'application/json' }), fileName);
}
