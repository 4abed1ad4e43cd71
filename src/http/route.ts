import type { Readable } from 'node:stream';
import type { Static, TNever, TSchema } from '@sinclair/typebox';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Operator, StaffRole } from '../core/actor.js';
import type { Caller } from '../core/caller.js';
import type { StepAside } from './turns.js';

/** `live` is a merchant route that is not for a test key; `sandbox` is one that is not for a live key. */
export type Access = 'open' | 'admin' | 'merchant' | 'live' | 'sandbox';

export interface Call<Params = unknown, Query = unknown, Body = unknown> {
  params: Params;
  query: Query;
  body: Body;
  /** Set only on a merchant route. */
  caller: Caller;
  /** Set only on an operator's route. */
  operator: Operator;
  /** With `lenientQuery`: what was ignored, if anything was. */
  warnings?: string[];
  request: FastifyRequest;
  reply: FastifyReply;
  /** A GET that waits, as a long poll does, waits through this, so that its tenant's other reads go on. */
  stepAside: StepAside;
}

/** A file that is written while it is sent, so that its size does not matter. */
export class Download {
  constructor(
    readonly fileName: string,
    readonly stream: Readable,
  ) {}
}

/** One description of a route, from which come its access check, its validation and its entry in the OpenAPI document. */
export interface Route<
  Params extends TSchema = TSchema,
  Query extends TSchema = TSchema,
  Body extends TSchema = TSchema,
  Answer extends TSchema = TSchema,
  Repeat extends TSchema = TSchema,
> {
  /** Its `operationId`. */
  id: string;
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  /** Other paths of the same route. */
  aliases?: readonly string[];
  access: Access;
  /**
   * The staff roles that may call it besides the owner, on a merchant route too. Naming `support` includes `finance`,
   * and `publisher` includes `backend`. With none, the route is the owner's alone.
   */
  roles?: readonly StaffRole[];
  /** On a merchant route: more roles, which may call it only for the `operator` tenant. */
  operatorTenantRoles?: readonly StaffRole[];
  /** It must answer while the database is away, so a staff key is then judged by what was last read of it. */
  isScrape?: boolean;
  summary: string;
  params?: Params;
  query?: Query;
  /** An invalid query parameter is ignored, not refused. */
  lenientQuery?: boolean;
  body?: Body;
  /**
   * What becomes of a field or query parameter that the schemas do not list. By default an operator's route refuses it,
   * and any other ignores it. Say `ignore` only on an operator's route whose callers already rely on that, since refusing
   * would break them. It still refuses a misspelt `canManage`, `secret` or `dryRun`.
   */
  unknownFields?: 'ignore' | 'refuse';
  /** The handler gets the body unchecked, and checks it itself. */
  ownCheck?: boolean;
  /** The handler reads the bytes in `request.body` itself, whatever their Content-Type. `body` only describes them. */
  rawBody?: boolean;
  /** Throws to refuse a caller before its body is read. Gives the id of the sender whose allowance the body uses. */
  admit?(params: Static<Params>): Promise<string>;
  /** The setting that limits the body's size. Such a body is refused while too many reports wait. */
  sizeLimit?: 'reportBytes' | 'batchBytes';
  /** A merchant's change that first searches the history. It takes turns with that tenant's reads. */
  searches?: boolean;
  status?: number;
  answer: Answer;
  /** What it answers with 200, in place of `status`, when it creates nothing: a repeated import, or a dry run. */
  repeatAnswer?: Repeat;
  /** For an answer that is not JSON. */
  contentType?: string;
  /** The type of the `Download` that the handler may give in place of `answer`. */
  download?: string;
  handle(
    call: Call<Static<Params>, Static<Query>, Static<Body>>,
  ): NoInfer<Static<Answer> | Promise<Static<Answer> | Static<Repeat> | Download>>;
}

/** Checks a handler's types against its schemas. */
export const route = <
  Params extends TSchema,
  Query extends TSchema,
  Body extends TSchema,
  Answer extends TSchema,
  Repeat extends TSchema = TNever,
>(
  described: Route<Params, Query, Body, Answer, Repeat>,
): Route => described;

/** A body may be left out when none of its fields is required. */
export const isOptional = (body: TSchema): boolean => !body.required?.length;
