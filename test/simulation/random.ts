import crypto, { hash } from 'node:crypto';
import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';

/** Choices that follow from a seed. Each name gives a stream of its own, so one part's draws do not shift another's. */
export function randomOf(seed, name) {
  // Marsaglia's xorshift128, started from a hash so that neighbouring seeds have nothing in common.
  const start = hash('sha256', `${seed} ${name}`, 'buffer');
  let [x, y, z, w] = [0, 4, 8, 12].map((at) => start.readInt32BE(at));
  function word() {
    const mixed = x ^ (x << 11);
    x = y;
    y = z;
    z = w;
    w ^= (w >>> 19) ^ mixed ^ (mixed >>> 8);
    return w >>> 0;
  }
  const fraction = () => word() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  const pick = (choices) => choices[below(choices.length)];
  return {
    fraction,
    below,
    pick,
    chance: (probability) => fraction() < probability,
    bytes: (count) => Buffer.alloc(count).map(word),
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
    // A job's pause between two steps. A stop waits for it, so it cannot depend on the clock's moving.
    [timers, 'setTimeout', () => timers.setImmediate()],
  ];
  const originals = replacements.map(([owner, name]) => [owner, name, owner[name]]);
  function install(functions) {
    for (const [owner, name, value] of functions) owner[name] = value;
    syncBuiltinESMExports();
  }
  install(replacements);
  return () => install(originals);
}
