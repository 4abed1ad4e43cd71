import crypto, { hash } from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';

/** Choices that follow from a seed. Each name gives a stream of its own, so one part's draws do not shift another's. */
export function randomOf(seed, name) {
  let block = Buffer.from(`${seed} ${name}`);
  let used = Infinity;
  function word() {
    if (used >= block.length) [block, used] = [hash('sha512', block, 'buffer'), 0];
    used += 4;
    return block.readUInt32BE(used - 4);
  }
  const fraction = () => word() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  const pick = (choices) => choices[below(choices.length)];
  return {
    fraction,
    below,
    pick,
    chance: (probability) => fraction() < probability,
    bytes: (count) => Buffer.from(Array.from({ length: count }, word)),
    /** A name from `{ name: weight }`. */
    weighted: (weights) => pick(Object.entries(weights).flatMap(([choice, weight]) => Array(weight).fill(choice))),
  };
}

/**
 * Puts what the servers take from the platform under a seed and a clock: ids, secrets, lease tokens, jitter, and the
 * few waits that run on real time. Gives a function that undoes it.
 */
export function seedPlatform({ fraction, below, bytes }, clock) {
  const randomUUID = () =>
    bytes(15)
      .toString('hex')
      .replace(/(.{8})(.{4})(.{3})(.{3})(.{12})/, '$1-$2-4$3-8$4-$5');
  const replacements = [
    [Math, 'random', fraction],
    [globalThis.crypto, 'randomUUID', randomUUID],
    [crypto, 'randomBytes', bytes],
    [crypto, 'randomInt', (least, limit) => least + below(limit - least)],
    [performance, 'now', () => clock.monotonic()],
    [globalThis, 'setTimeout', (callback, ms) => clock.after(ms, callback)],
    [globalThis, 'clearTimeout', (cancel) => cancel?.()],
  ];
  const originals = replacements.map(([owner, name]) => [owner, name, owner[name]]);
  function install(functions) {
    for (const [owner, name, value] of functions) owner[name] = value;
    syncBuiltinESMExports();
  }
  install(replacements);
  return () => install(originals);
}
