import hmac
import json
import queue
import threading
import time
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SECRET = "5e" * 32


def sign(body, secret=SECRET, at=None):
    at = int(time.time()) if at is None else at
    return f"t={at},v1={hmac.digest(secret.encode(), f'{at}.'.encode() + body, 'sha256').hex()}"


def answer(status=200, body=None, headers=None):
    data = body if isinstance(body, bytes) else json.dumps(body or {}).encode()

    def respond(handler):
        handler.send_response(status)
        for name, value in {"Content-Length": str(len(data)), **(headers or {})}.items():
            handler.send_header(name, value)
        handler.end_headers()
        handler.wfile.write(data)

    return respond


def hang_up(handler):
    handler.close_connection = True


def stall(handler):
    handler.rfile.read(1)  # Returns when the client gives up.


@dataclass
class Received:
    method: str
    path: str
    headers: Message
    body: bytes


class LoopbackServer:
    """Gives `answers` in turn, and the last one from then on. It stops when the test ends."""

    def __init__(self, test, *answers):
        self.answers = list(answers) or [answer()]
        self.requests = []
        self._arrivals = queue.Queue()
        owner = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                respond = owner.answers.pop(0) if len(owner.answers) > 1 else owner.answers[0]
                received = Received(self.command, self.path, self.headers, body)
                owner.requests.append(received)
                owner._arrivals.put(received)
                respond(self)

            do_GET = do_POST = do_PATCH = do_DELETE = serve  # noqa: N815

            def log_message(self, *_):
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        test.addCleanup(server.server_close)
        test.addCleanup(server.shutdown)

    def next_request(self):
        return self._arrivals.get(timeout=30)
