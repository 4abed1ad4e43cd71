// What a client written against one OpenAPI document would lose under another. Additions are not losses.
// General diff tools let some of these losses through: a changed default or operationId, a body that starts refusing
// unknown fields, a report's `data`. They also judge a webhook's body as a request, although clients read it.

const LOWER_BOUNDS = ['minimum', 'minLength', 'minItems'];
const UPPER_BOUNDS = ['maximum', 'maxLength', 'maxItems'];

export const resolved = (document, node) =>
  node?.$ref
    ? node.$ref
        .split('/')
        .slice(1)
        .reduce((parent, name) => parent?.[name], document)
    : node;

const lacking = (items = [], among = []) => items.filter((item) => !among.includes(item));
const typesOf = ({ type }) => (type ? [type].flat() : ['any']);

function* requestBreaks(was, now) {
  if (now.type) for (const type of lacking(typesOf(was), typesOf(now))) yield `no longer takes ${type}`;
  for (const name of lacking(now.required, was.required)) yield `now requires ${name}`;
  for (const bound of LOWER_BOUNDS) if (now[bound] > (was[bound] ?? -Infinity)) yield `has a higher ${bound}`;
  for (const bound of UPPER_BOUNDS) if (now[bound] < (was[bound] ?? Infinity)) yield `has a lower ${bound}`;
  for (const rule of ['pattern', 'format']) if (now[rule] && now[rule] !== was[rule]) yield `has another ${rule}`;
  if (now.enum && !was.enum) yield 'now takes only some values';
  if (was.default !== undefined && now.default !== was.default) yield 'has another default';
  if (now.additionalProperties === false && was.additionalProperties !== false) yield 'now refuses unknown fields';
}

function* answerBreaks(was, now) {
  if (was.type) for (const type of lacking(typesOf(now), typesOf(was))) yield `may now be ${type}`;
  for (const name of lacking(was.required, now.required)) yield `may now lack ${name}`;
  if (was.format && now.format !== was.format) yield 'has another format';
}

export function breakingChanges(before, after) {
  function* ofSchema(at, old, current, rules) {
    const [was, now] = [resolved(before, old), resolved(after, current)];
    if (typeof was !== 'object') return;
    if (now === undefined) return yield `${at} is gone`;
    if (was.anyOf || now.anyOf) {
      for (const [place, shape] of (was.anyOf ?? [was]).entries()) {
        const isKept = (now.anyOf ?? [now]).some((other) => ofSchema(at, shape, other, rules).next().done);
        if (!isKept) yield `${at} has lost its shape ${shape.$ref ?? place}`;
      }
      return;
    }
    for (const reason of rules(was, now)) yield `${at} ${reason}`;
    if (now.enum) for (const value of lacking(was.enum, now.enum)) yield `${at} has lost the value ${value}`;
    for (const [name, field] of Object.entries(was.properties ?? {}))
      yield* ofSchema(`${at}.${name}`, field, now.properties?.[name], rules);
    yield* ofSchema(`${at}[]`, was.items, now.items, rules);
    yield* ofSchema(`${at}.*`, was.additionalProperties, now.additionalProperties, rules);
  }

  function* ofContent(at, was, now, rules) {
    for (const [type, { schema }] of Object.entries(was?.content ?? {}))
      yield* ofSchema(at, schema, now?.content?.[type]?.schema, rules);
  }

  const parametersOf = (document, { parameters = [] }) =>
    new Map(parameters.map((each) => resolved(document, each)).map((each) => [`${each.in} ${each.name}`, each]));

  function* ofOperation(at, was, now) {
    if (!now) return yield `${at} is gone`;
    if (now.operationId !== was.operationId) yield `${at} has another operationId`;
    const [oldKeys, newKeys] = [was, now].map(({ security }) =>
      security.length ? security.flatMap(Object.keys) : ['no key'],
    );
    if (now.security.length > 0) for (const key of lacking(oldKeys, newKeys)) yield `${at} no longer takes ${key}`;
    const [oldParameters, newParameters] = [parametersOf(before, was), parametersOf(after, now)];
    for (const [name, { schema }] of oldParameters)
      yield* ofSchema(`${at} ${name}`, schema, newParameters.get(name)?.schema, requestBreaks);
    for (const [name, { required }] of newParameters)
      if (required && !oldParameters.get(name)?.required) yield `${at} now requires ${name}`;
    if (now.requestBody?.required && !was.requestBody?.required) yield `${at} now requires a body`;
    yield* ofContent(`${at} body`, was.requestBody, now.requestBody, requestBreaks);
    for (const [status, answer] of Object.entries(was.responses))
      yield* ofContent(`${at} ${status}`, answer, now.responses[status], answerBreaks);
  }

  return [
    ...Object.entries(before.paths).flatMap(([path, methods]) =>
      Object.entries(methods).flatMap(([method, was]) => [
        ...ofOperation(`${method.toUpperCase()} ${path}`, was, after.paths[path]?.[method]),
      ]),
    ),
    // A webhook's request is read by the client, like an answer.
    ...Object.entries(before.webhooks).flatMap(([name, { post }]) => [
      ...ofContent(name, post.requestBody, after.webhooks[name]?.post.requestBody, answerBreaks),
    ]),
    // The `data` of a report is described by schemas that no route refers to.
    ...Object.keys(before.components.schemas)
      .filter((name) => name.endsWith('Data'))
      .flatMap((name) => [
        ...ofSchema(name, before.components.schemas[name], after.components.schemas[name], requestBreaks),
      ]),
  ];
}
