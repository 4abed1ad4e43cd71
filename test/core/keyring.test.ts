import { describe, expect, it } from 'vitest';
import { Keyring } from '../../src/core/keyring.js';

const [OLD, NEW] = ['ab'.repeat(32), 'cd'.repeat(32)];
const secret = { secret: 'ação' };

describe('a keyring', () => {
  it('seals with its newest key, and opens with any, in either letter case', () => {
    const rotated = new Keyring([NEW, OLD.toUpperCase()]);
    expect(rotated.open(new Keyring([OLD]).seal(secret))).toEqual(secret);
    expect(new Keyring([NEW]).open(rotated.seal(secret))).toEqual(secret);
    expect(() => new Keyring([OLD]).open(rotated.seal(secret))).toThrow(`${rotated.newestId} is missing`);
  });

  it('never seals alike twice, and notices a change', () => {
    const keyring = new Keyring([NEW]);
    const sealed = keyring.seal(secret);
    expect(keyring.seal(secret)).not.toBe(sealed);
    const changed = sealed.slice(0, 50) + (sealed[50] === 'A' ? 'B' : 'A') + sealed.slice(51);
    expect(() => keyring.open(changed)).toThrow('unable to authenticate');
  });
});
