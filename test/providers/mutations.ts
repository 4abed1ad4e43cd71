import fc from 'fast-check';
import { SAMPLES } from './samples.js';

const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 1 }),
  fc.constantFrom(undefined, null, '', 0, -1, 1.5, 1e21, 2 ** 53, '***', '\u0000', 'a\ud800', '🎉'.repeat(300), [], {}),
);

const pathsIn = (value, path = []) =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((name) => [[...path, name], ...pathsIn(value[name], [...path, name])])
    : [];

function spoiled(body, changes) {
  const copy = structuredClone(body);
  for (const [path, value] of changes) {
    const owner = path.slice(0, -1).reduce((part, name) => part?.[name], copy);
    if (typeof owner === 'object' && owner !== null) owner[path.at(-1)] = structuredClone(value);
  }
  return Buffer.from(JSON.stringify(copy));
}

const mutationsOf = ({ body }) =>
  fc
    .array(fc.tuple(fc.constantFrom(...pathsIn(body)), junk), { minLength: 1, maxLength: 5 })
    .map((changes) => spoiled(body, changes));

/** Bodies for one kind of provider: mostly its samples with some values spoiled, then others' samples, and noise. */
export const fuzzedBodies = (kind) =>
  fc.oneof(
    { weight: 8, arbitrary: fc.oneof(...SAMPLES.filter((each) => each.kind === kind).map(mutationsOf)) },
    fc.oneof(...SAMPLES.map(mutationsOf)),
    fc.oneof(fc.json({ maxDepth: 2 }), fc.uint8Array()).map((bytes) => Buffer.from(bytes)),
  );
