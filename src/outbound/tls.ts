import type { X509Certificate } from 'node:crypto';
import { isIP, type Socket } from 'node:net';
import {
  checkServerIdentity,
  connect,
  createSecureContext,
  type PeerCertificate,
  type SecureContext,
  type TLSSocket,
} from 'node:tls';
import { LRUCache } from 'lru-cache';
import type { Clock } from '../core/clock.js';
import { HOUR_MS } from '../core/time.js';
import type { Target, TlsSettings } from './target.js';

/** What lets a later connection skip the certificate's exchange and check. */
interface Session {
  ticket: Buffer;
  /** When the check that it rests on must be made again. Tickets that a resumed connection brings inherit it. */
  verifiedUntil: number;
}

const MAX_CONTEXTS = 1000;
const MAX_SESSION_BYTES = 16 * 1024 * 1024;
const MAX_SESSION_MS = HOUR_MS;

export const secureContextOf = ({ certificate, key, ca }: TlsSettings): SecureContext =>
  // A private authority is trusted even if it is an intermediate one.
  createSecureContext({ cert: certificate, key, ca, allowPartialTrustChain: ca !== undefined });

function earliestExpiry(certificate: X509Certificate | undefined): number {
  if (!certificate) return Infinity;
  return Math.min(Date.parse(certificate.validTo), earliestExpiry(certificate.issuerCertificate));
}

/** The fields that Node's check of the host name reads. */
function namesOf({ subject = '', subjectAltName }: X509Certificate): PeerCertificate {
  const commonNames = subject.split('\n').flatMap((line) => (line.startsWith('CN=') ? line.slice(3) : []));
  return { subject: { CN: commonNames }, subjectaltname: subjectAltName } as unknown as PeerCertificate;
}

/**
 * Starts TLS on open sockets, and resumes sessions where it can. A resumed handshake checks no certificate, so a
 * session is kept only after a full check has passed, only for the same host, port and scope, and only while every
 * certificate that the server showed is still valid.
 */
export class TlsClient {
  private readonly sharedContext: SecureContext;
  private readonly ownContexts = new LRUCache<string, SecureContext>({ max: MAX_CONTEXTS });
  private readonly sessions = new LRUCache<string, Session>({
    maxSize: MAX_SESSION_BYTES,
    sizeCalculation: ({ ticket }, key) => ticket.length + key.length,
  });

  /** `ca` replaces Node's own trusted certificates. */
  constructor(
    private readonly clock: Clock,
    private readonly ca?: string,
  ) {
    this.sharedContext = createSecureContext({ ca });
  }

  /** The socket emits `secureConnect` once the server has proved who it is. */
  start(plain: Socket, target: Target): TLSSocket {
    const { host } = target;
    const key = target.scope + target.origin;
    const kept = this.sessions.get(key);
    const session = kept && kept.verifiedUntil > this.clock.now() ? kept : undefined;
    let verifiedUntil = session?.verifiedUntil ?? 0;
    const socket: TLSSocket = connect({
      socket: plain,
      host,
      servername: isIP(host) ? undefined : host.replace(/\.$/, ''),
      secureContext: this.contextFor(target),
      session: session?.ticket,
      rejectUnauthorized: true,
      // Node calls this after a full handshake, once OpenSSL has verified the chain.
      checkServerIdentity: () => {
        const certificate = socket.getPeerX509Certificate();
        if (!certificate) return new Error('The server showed no certificate');
        verifiedUntil = Math.min(this.clock.now() + MAX_SESSION_MS, earliestExpiry(certificate));
        return checkServerIdentity(host, namesOf(certificate));
      },
    });
    // Node would describe the whole chain, with its keys and fingerprints, only to pass it to the function above.
    socket.getPeerCertificate = () => ({}) as never;
    socket.on('session', (ticket) => socket.authorized && this.sessions.set(key, { ticket, verifiedUntil }));
    // Some servers fail a handshake that offers a session that they have forgotten.
    socket.on('error', () => this.sessions.delete(key));
    return socket;
  }

  private contextFor({ tls, scope }: Target): SecureContext {
    if (!tls) return this.sharedContext;
    const context = this.ownContexts.get(scope) ?? secureContextOf({ ...tls, ca: tls.ca ?? this.ca });
    this.ownContexts.set(scope, context);
    return context;
  }
}
