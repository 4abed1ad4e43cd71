import type { Signing, Snippet } from './snippet';

const STANDARD = `def is_signed(body, headers):
    seconds = headers.get("webhook-timestamp", "")
    key = base64.b64decode(SECRET.removeprefix("whsec_"))
    signed = f"{headers.get('webhook-id')}.{seconds}.".encode() + body
    expected = "v1," + base64.b64encode(hmac.digest(key, signed, "sha256")).decode()
    given = headers.get("webhook-signature", "").split()
    return is_fresh(seconds) and any(is_same(each, expected) for each in given)`;

const LEGACY = `
    if header.startswith("sha256="):
        return is_same(header, "sha256=" + sign(body))`;

const timestamped = ({ signatureHeader, hasLegacy }: Signing): string => `def sign(content):
    return hmac.digest(SECRET.encode(), content, "sha256").hex()

def is_signed(body, headers):
    header = headers.get("${signatureHeader}", "")${hasLegacy ? LEGACY : ''}
    parts = [part.strip() for part in header.split(",")]
    seconds = next((part[2:] for part in parts if part.startswith("t=")), "")
    expected = "v1=" + sign(f"{seconds}.".encode() + body)
    return is_fresh(seconds) and any(is_same(part, expected) for part in parts)`;

export const python = (signing: Signing): Snippet => ({
  file: 'receiver.py',
  command: 'python3 receiver.py',
  code: `import ${signing.isStandard ? 'base64, ' : ''}hmac, json, os, sys, time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = os.environ.get("WEBHOOK_SECRET") or sys.exit("Set WEBHOOK_SECRET")

def is_fresh(seconds):
    return seconds.isdecimal() and abs(time.time() - float(seconds)) <= 300

def is_same(given, expected):
    return hmac.compare_digest(given.encode(), expected.encode())

${signing.isStandard ? STANDARD : timestamped(signing)}

class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        signed = is_signed(body, self.headers)
        if signed and self.headers.get("${signing.testHeader}") != "true":
            # Do your work here, once for each event id.
            print(json.loads(body))
        self.send_response(200 if signed else 401)
        self.end_headers()

ThreadingHTTPServer(("127.0.0.1", 3000), Receiver).serve_forever()
`,
});
