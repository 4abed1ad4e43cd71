import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ApiError } from '../../src/core/errors.js';
import { TargetGuard } from '../../src/outbound/guard.js';
import { parseTarget } from '../../src/outbound/target.js';

// The guard is pure: nothing here is looked up or connected to.
const guardWith = (options) => new TargetGuard({ allowTargets: [], allowHttp: false, urlLength: 2048, ...options });
const guard = guardWith();
const words = (text) => text.trim().split(/\s+/);

function verdictOn(url) {
  try {
    return guard.checkUrl(url, 'url');
  } catch (error) {
    if (error instanceof ApiError) return error.code;
    throw error;
  }
}

describe('an address', () => {
  it.each(
    words(`0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.255.0.9 169.254.1.1 172.16.0.1 172.31.255.255 192.0.0.8
      192.0.2.1 192.168.0.1 198.18.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1
      ::ffff:10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 2002:a00:1::1 fc00::1 fd12::1 fe80::1
      fe80::1%eth0 fec0::1 ff02::1 nonsense`),
  )('is not public: %s', (address) => expect(guard.allowsAddress(address)).toBe(false));

  it.each(words('11.0.0.1 100.128.0.1 172.32.0.1 200.1.2.3 ::ffff:200.1.2.3 64:ff9b::c801:203 2804::1'))(
    'is public: %s',
    (address) => expect(guard.allowsAddress(address)).toBe(true),
  );

  it('is allowed within the given ranges only', () => {
    const lenient = guardWith({ allowTargets: [' 10.1.0.0/16 ', '192.168.0.7', 'FD00::/8'] });
    const addresses = words('10.1.2.3 ::ffff:10.1.2.3 192.168.0.7 fd00::1 10.2.0.1 192.168.0.8 127.0.0.1 fc00::1');
    expect(addresses.filter((address) => lenient.allowsAddress(address))).toEqual(addresses.slice(0, 4));
  });

  it.each(['10.0.0.0/33', '10.0/8', 'localhost', '10.0.0.0/8/8', '10.0.0.0/'])('is no range: %s', (range) =>
    expect(() => guardWith({ allowTargets: [range] })).toThrow(`"${range}" is not one`),
  );
});

describe('a URL', () => {
  it.each(
    words(
      '127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 127.0.0.1. ①②⑦.0.0.1 [::1] [::ffff:7f00:1] shop.example@10.0.0.1',
    ),
  )('is refused when its host is %s', (host) => expect(verdictOn(`https://${host}/hooks`)).toBe('TARGET_NOT_ALLOWED'));

  it.each([
    ['http://shop.example', 'HTTPS_REQUIRED'],
    ['shop.example/hooks', 'VALIDATION_ERROR'],
    ['ftp://shop.example', 'VALIDATION_ERROR'],
    ['https:///hooks', 'VALIDATION_ERROR'],
    ['https://shop.example:99999', 'VALIDATION_ERROR'],
    ['https://shop.example/a\r\nX: y', 'VALIDATION_ERROR'],
    ['https://shop:***@shop.example', 'VALIDATION_ERROR'],
    [`https://shop.example/${'é'.repeat(400)}`, 'LIMIT_EXCEEDED'],
    ['HTTPS://Shop.Example:443/Hooks?a=%7e', 'HTTPS://Shop.Example:443/Hooks?a=%7e'],
    ['https://shop.example\\@10.0.0.1/', 'https://shop.example/@10.0.0.1/'],
  ])('%j gives %s', (url, verdict) => expect(verdictOn(url)).toBe(verdict));

  it('with an accented host is still accepted once the check has been optimised', () => {
    const verdicts = new Set(Array.from({ length: 30_000 }, () => verdictOn('https://ação.example/')));
    expect([...verdicts]).toEqual(['https://xn--ao-siap.example/']);
  });

  it('that is accepted can be requested, at the host that was checked', () => {
    const piece = fc.constantFrom(...words('shop.example 10.0.0.1 [::1] : @ / \\ ? # % %2f %00 . .. 80 é 🎉 [ ]'), ' ');
    const urls = fc.array(piece, { maxLength: 8 }).map((pieces) => `https://${pieces.join('')}`);
    let accepted = 0;
    const holds = (url) => {
      const saved = verdictOn(url);
      if (!saved.startsWith('https://')) return;
      accepted++;
      const { origin, host, path } = parseTarget(saved);
      expect(origin).toBe(new URL(url).origin);
      expect(['10.0.0.1', '::1']).not.toContain(host);
      expect(path).toMatch(/^\/[!-"$-~]*$/);
      expect(verdictOn(saved)).toBe(saved);
    };
    fc.assert(fc.property(urls, holds), { seed: 1, numRuns: 5000 });
    expect(accepted).toBeGreaterThan(200);
  });
});
