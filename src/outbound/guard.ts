import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { fieldError, invalid, pastLimit, SetupError } from '../core/errors.js';
import { hasHiddenPassword, hostOf } from './target.js';

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number];

export interface GuardOptions {
  /** Ranges or addresses that may be used although they are not public. */
  allowTargets: string[];
  allowHttp: boolean;
  urlLength: number;
}

export const LOOPBACK = ['127.0.0.0/8', '::1/128'];

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');

/** An IPv6 address that only wraps an IPv4 one (::ffff:0:0/96, or NAT64) leads where that one does. */
function unwrapped(text: string): ipaddr.IPv4 | ipaddr.IPv6 {
  const address = ipaddr.process(text);
  const isNat64 = address.kind() === 'ipv6' && address.match(NAT64);
  return isNat64 ? ipaddr.fromByteArray(address.toByteArray().slice(12)) : address;
}

function parseRange(text: string): Range {
  const [address = '', bits = isIP(address) === 4 ? '32' : '128', ...rest] = text.trim().split('/');
  if (!isIP(address) || rest.length > 0 || !ipaddr.isValidCIDR(`${address}/${bits}`)) {
    throw new SetupError(`--allow-targets takes CIDR ranges such as 10.0.0.0/8, and "${text}" is not one`);
  }
  return ipaddr.parseCIDR(`${address}/${bits}`);
}

export const hiddenPassword = (field: string) =>
  invalid(field, 'has *** in place of its password: type the password again');

/** Decides where deliveries may go. Pure: it looks nothing up and connects to nothing. */
export class TargetGuard {
  readonly httpsOnly: boolean;
  private readonly allowed: Range[];

  constructor(private readonly options: GuardOptions) {
    this.httpsOnly = !options.allowHttp;
    this.allowed = options.allowTargets.map(parseRange);
  }

  allowsAddress(text: string): boolean {
    if (!ipaddr.isValid(text)) return false;
    const address = unwrapped(text);
    if (this.allowed.some((range) => range[0].kind() === address.kind() && address.match(range))) return true;
    return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6));
  }

  /** The URL as it is to be saved. A name's addresses are checked later, at every connection. */
  checkUrl(text: string, field: string, { mayHidePassword = false } = {}): string {
    const { urlLength } = this.options;
    const tooLong = () => pastLimit(field, `is longer than the limit of ${urlLength} characters`);
    if (text.length > urlLength) throw tooLong();
    // Not URL.canParse: once Node 20 has optimised it, it refuses accented host names.
    const url = URL.parse(text);
    if (!url || !/^https?:\/\/[^/\\]/i.test(text) || /[\p{Cc}\p{Cs}]/u.test(text)) {
      throw invalid(field, 'must be a whole URL, such as https://shop.example/hooks');
    }
    if (url.protocol === 'http:' && this.httpsOnly)
      throw fieldError(400, 'HTTPS_REQUIRED', field, 'must start with https://');
    if (!mayHidePassword && hasHiddenPassword(url)) throw hiddenPassword(field);
    const host = hostOf(url);
    if (isIP(host) && !this.allowsAddress(host)) {
      throw fieldError(400, 'TARGET_NOT_ALLOWED', field, `must be at a public address, and ${host} is not one`);
    }
    const saved = /^[!-[\]-~]+$/.test(text) ? text : url.href;
    if (saved.length > urlLength) throw tooLong();
    return saved;
  }
}
