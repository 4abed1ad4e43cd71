import { expect, it } from 'vitest';
import { withoutRepeats } from '../../src/outbound/target.js';

it.each([
  ['abc+def/ghi==', 'abc+def/ghi=='],
  ['abc+def/ghi==', 'abc+def\\/ghi=='],
  ['abc+def/ghi==', 'abc\\u002Bdef/ghi\\u003d\\u003d'],
  ['abc+def/ghi==', 'abc&#43;def&#x2F;ghi&#061;&equals;'],
  ['abc+def/ghi==', 'abc%2Bdef%2fghi%3D%3D'],
  ['a"b&c<d>\\e', 'a&quot;b&amp;c&lt;d&gt;\\e'],
  ['a"b&c<d>\\e', 'a\\"b&c<d>\\\\e'],
  ['ação 🎉!', 'a%C3%A7%C3%A3o+%F0%9F%8E%89%21'],
  ['ação 🎉!', 'a\\u00e7\\u00e3o \\ud83c\\udf89!'],
  ['100%41/b+c', '100%41\\/b\\u002Bc'],
  ['100%41/b+c', '100%2541%2Fb%2Bc'],
])('hides the secret %s where an answer has %s, and changes nothing else', (secret, echo) => {
  const around = (text) => `&lt;%F0%9F%8E%89 &#99999999; &other; %ff ${text}\\u0020${text}`;
  expect(withoutRepeats(around(echo), [secret])).toBe(around('***'));
});

it('hides a secret whose first characters complete an escape', () => {
  expect(withoutRepeats('100%41b2c3d4', ['41b2c3d4'])).toBe('100%***');
});
