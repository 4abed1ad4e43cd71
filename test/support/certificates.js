import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const AUTHORITY = 'basicConstraints=critical,CA:true';
const SHOP = 'subjectAltName=DNS:shop.example,DNS:localhost';

/** A root that tests trust, a private one, and certificates under each, as PEM. They share one key, and last two days. */
export function makeCertificates() {
  const cwd = mkdtempSync(join(tmpdir(), 'arauto-tls-'));
  const openssl = (command) => String(execFileSync('openssl', command.split(' '), { cwd, stdio: 'pipe' }));
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  openssl('ecparam -name prime256v1 -genkey -noout -out key');
  function issue(name, issuer, extension, days = 2) {
    writeFileSync(join(cwd, 'extension'), extension);
    openssl(`req -new -key key -subj /CN=${name} -out request`);
    const signer = issuer ? `-CA ${issuer} -CAkey key -CAcreateserial` : '-signkey key';
    openssl(`x509 -req -in request ${signer} -days ${days} -extfile extension -out ${name}`);
    return read(name);
  }
  const made = {
    key: read('key'),
    otherKey: openssl('ecparam -name prime256v1 -genkey -noout'),
    root: issue('root', undefined, AUTHORITY),
    intermediate: issue('intermediate', 'root', AUTHORITY),
    leaf: issue('leaf', 'intermediate', SHOP),
    // It ends in the second in which it is made.
    expired: issue('expired', 'root', SHOP, 0),
    otherHost: issue('other', 'root', 'subjectAltName=DNS:other.example'),
    namedInSubject: issue('shop.example', 'root', 'basicConstraints=CA:false'),
    loopback: issue('loopback', 'intermediate', 'subjectAltName=IP:127.0.0.1'),
    selfSigned: issue('self', undefined, SHOP),
    privateRoot: issue('private-root', undefined, AUTHORITY),
    privateIntermediate: issue('private-intermediate', 'private-root', AUTHORITY),
    privateChain: issue('private-leaf', 'private-intermediate', SHOP) + read('private-intermediate'),
    client: issue('client', 'private-root', 'extendedKeyUsage=clientAuth'),
    /** Its intermediate ends a day before it does. */
    shortChain: issue('brief', 'root', AUTHORITY, 1) && issue('under-brief', 'brief', SHOP) + read('brief'),
  };
  rmSync(cwd, { recursive: true });
  return made;
}
