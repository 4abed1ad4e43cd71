import { hash } from 'node:crypto';

/** Choices that follow from a seed. Each name gives a stream of its own, so one part's draws do not shift another's. */
export function randomOf(seed, name) {
  let drawn = 0;
  const fraction = () => hash('sha1', `${seed} ${name} ${drawn++}`, 'buffer').readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(fraction() * limit);
  const pick = (choices) => choices[below(choices.length)];
  return {
    below,
    pick,
    chance: (probability) => fraction() < probability,
    /** A name from `{ name: weight }`. */
    weighted: (weights) => pick(Object.entries(weights).flatMap(([choice, weight]) => Array(weight).fill(choice))),
  };
}
