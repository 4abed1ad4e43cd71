import { existsSync } from 'node:fs';
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { messageOf, SetupError } from '../core/errors.js';
import { SET_BY_HTTP } from '../core/http-headers.js';
import { isObject, parseJson, toJson } from '../core/json.js';
import { type Announcement, type Dialect, DialectFailure, type Message, notInCatalog } from './dialect.js';
import { withExactNumbers } from './exact-numbers.js';
import type { DialectAttempt, DialectEvent, DialectModule, DialectResource, RenderedEvent } from './module-types.js';
import { maskSecrets, unixSeconds } from './signatures.js';
import { standard } from './standard.js';

/** The name of every module's dialect. Merchants see it, so it is not the file's path. */
const MODULE_DIALECT = 'custom';

const EVENT_NAME = /^(?!\s)[^\p{Cc}\p{Cs}]{1,128}(?<!\s)$/u;
const MAX_CAUSE_LENGTH = 500;

function refusePromise(result: unknown): void {
  if (!(result instanceof Promise)) return;
  // Left unhandled, its rejection would end the process.
  result.catch(() => {});
  throw new Error('it gave a promise, but must be synchronous');
}

function checkedRendering(result: unknown): RenderedEvent | null {
  refusePromise(result);
  if (result === null) return null;
  if (!isObject(result))
    throw new Error(`it gave ${typeof result}, but must give { name, body }, or null to send nothing`);
  const { name, body } = result;
  if (typeof name !== 'string' || !EVENT_NAME.test(name))
    throw new Error('name must be text of 1 to 128 characters, without outer spaces or control characters');
  if (typeof body !== 'string')
    throw new Error(`body is ${typeof body}, but must be text, such as JSON.stringify gives`);
  if (body.includes('\0')) throw new Error('body has a NUL character, which cannot be stored unless it is escaped');
  return { name, body: body.toWellFormed() };
}

function checkedHeaders(result: unknown, defaults: Record<string, string>): Record<string, string> {
  refusePromise(result);
  if (!isObject(result) || Symbol.iterator in result) throw new Error('it must give a plain object of headers');
  const headers = new Map<string, [name: string, value: string]>();
  for (const [name, value] of Object.entries(result)) {
    if (value === undefined) continue;
    validateHeaderName(name);
    if (SET_BY_HTTP.test(name)) throw new Error(`the header ${name} is set by HTTP itself`);
    if (headers.has(name.toLowerCase())) throw new Error(`the header ${name} is given twice`);
    if (typeof value !== 'string' && typeof value !== 'number') throw new Error(`the header ${name} must be text`);
    if (/[\r\n]/.test(String(value))) throw new Error(`the header ${name} has a line break`);
    validateHeaderValue(name, String(value));
    headers.set(name.toLowerCase(), [name, String(value)]);
  }
  const missing = Object.entries(defaults).filter(([name]) => !headers.has(name.toLowerCase()));
  return Object.fromEntries([...missing, ...headers.values()]);
}

function eventOf({ id, at, test, fact }: Announcement): DialectEvent {
  const refund = fact.kind === 'charge' ? fact.refund : undefined;
  return { id, type: fact.type, occurredAt: at, test, resource: fact.resource as DialectResource, refund };
}

function attemptOf({
  name,
  body,
  eventId,
  deliveryId,
  attempt,
  test,
  nowMs,
  secret,
  oldSecret,
}: Message): DialectAttempt {
  const secrets: DialectAttempt['secrets'] = oldSecret ? [secret, oldSecret] : [secret];
  return { name, body, eventId, deliveryId, attempt, test, timestamp: unixSeconds(nowMs), secrets };
}

/** Fits the operator's two functions to the interface of the built-in dialects, and checks all that they give. */
function adapt(module: DialectModule, file: string): Dialect {
  let watcher: { catalog: { has(name: string): boolean }; listener: (failure: DialectFailure) => void } | undefined;
  function noteFailure(where: Omit<DialectFailure['facts'], 'file' | 'cause'>, cause: string): DialectFailure {
    const made = new DialectFailure({ file, ...where, cause: cause.slice(0, MAX_CAUSE_LENGTH) });
    watcher?.listener(made);
    return made;
  }

  return {
    name: MODULE_DIALECT,
    defaults: standard.defaults,

    render(announcement, mustBeNamed) {
      // The module gets a copy, made from the same text that an erasure will later render from.
      const source = toJson(announcement);
      const { id: eventId, fact } = announcement;
      const where = { function: 'render', event: fact.type, eventId, afterErasure: mustBeNamed !== undefined } as const;
      try {
        const event = eventOf(parseJson(source) as Announcement);
        const rendered = checkedRendering(withExactNumbers(event, (copy) => module.render(copy)));
        if (mustBeNamed !== undefined && rendered?.name !== mustBeNamed)
          throw new Error(`it gave ${rendered?.name ?? null} for an event that it had named ${mustBeNamed}`);
        // The event is published all the same, since the feed and some subscribers can still get it.
        if (rendered && !where.afterErasure && watcher?.catalog.has(rendered.name) === false)
          noteFailure(where, notInCatalog(rendered.name));
        return rendered ? [{ ...rendered, source }] : [];
      } catch (error) {
        throw noteFailure(where, messageOf(error));
      }
    },

    signerFor(sender) {
      const defaults = { 'Content-Type': 'application/json', 'User-Agent': `${sender}-Webhooks/1.0` };
      return (message) => {
        try {
          return checkedHeaders(module.headers(attemptOf(message)), defaults);
        } catch (error) {
          const where = { function: 'headers', event: message.name, eventId: message.eventId } as const;
          throw noteFailure({ ...where, afterErasure: false }, maskSecrets(messageOf(error), message));
        }
      };
    },

    schemeOf: () => 'custom',
    newSecret: standard.newSecret,
    takesAnySecret: true,
    onFailure(catalog, listener) {
      watcher = { catalog, listener };
    },
  };
}

/** Loads a dialect from an ES module. `file` is as the operator typed it, and starts from `folder`. */
export async function loadDialect(file: string, folder = '.'): Promise<Dialect> {
  const path = resolve(folder, file);
  if (!existsSync(path)) throw new SetupError(`The dialect ${file} does not exist: there is no file ${path}`);
  const { default: module } = await import(pathToFileURL(path).href).catch((error) => {
    throw new SetupError(`The dialect ${file} cannot be loaded: ${messageOf(error)}`);
  });
  const missing = ['render', 'headers'].find((name) => typeof module?.[name] !== 'function');
  if (missing)
    throw new SetupError(`The dialect ${file} has no ${missing} function: it must export default { render, headers }`);
  return { ...adapt(module, file), path };
}
