import base64
import hmac
import json
import random
import time
import unittest
from decimal import Decimal
from email.message import Message
from pathlib import Path

from arauto import ArautoClient, ArautoConfigurationError, ArautoSignatureError, parse, verify

from .support import SECRET, sign

VECTORS = json.loads((Path(__file__).parents[2] / "signature-vectors.json").read_bytes())
BODY = '{"id":"evt_1","object":"event","type":"charge.paid","data":{"object":{"name":"Conceição"}}}'.encode()


def standard_headers(body, key):
    at = int(time.time())
    digest = base64.b64encode(hmac.digest(key, f"evt_9.{at}.".encode() + body, "sha256")).decode()
    return {"Webhook-Id": "evt_9", "Webhook-Timestamp": str(at), "Webhook-Signature": f"v1,{digest}"}


def parse_signed(payload, headers=None):
    body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
    return parse(body, {"X-Acme-Signature": sign(body), **(headers or {})}, SECRET)


class Verifying(unittest.TestCase):
    def test_shared_vectors(self):
        self.assertEqual({case["expect"] for case in VECTORS["cases"]}, {"valid", "invalid", "error"})
        for case in VECTORS["cases"]:
            for body in (case["body"], case["body"].encode()):
                with self.subTest(case["name"], body=type(body)):
                    self.check_vector(case, body)

    def check_vector(self, case, body):
        given = (body, case["headers"], case["secrets"])
        options = {"now": VECTORS["now"], "signature_header": case.get("signatureHeader")}
        if case["expect"] == "valid":
            self.assertIs(verify(*given, **options), True)
            self.assertEqual(parse(*given, **options).payload, json.loads(body))
        elif case["expect"] == "invalid":
            self.assertIs(verify(*given, **options), False)
            self.assertRaises(ArautoSignatureError, parse, *given, **options)
        else:
            self.assertRaises(ArautoConfigurationError, verify, *given, **options)
            self.assertRaises(ArautoConfigurationError, parse, *given, **options)

    def test_every_kind_of_headers(self):
        signature, message = sign(BODY), Message()
        message["X-Acme-Signature"], message["X-Acme-Test"] = signature, "true"
        kinds = {
            "http.server": message,
            "WSGI": {"HTTP_X_ACME_SIGNATURE": signature, "HTTP_X_ACME_TEST": "true", "wsgi.version": (1, 0)},
            "ASGI": [(b"x-acme-signature", signature.encode()), (b"x-acme-test", b"True")],
        }
        for kind, headers in kinds.items():
            with self.subTest(kind):
                self.assertTrue(parse(BODY, headers, SECRET).test)
        self.assertEqual(parse(BODY, signature, SECRET).id, "evt_1")

    def test_secrets_as_people_hold_them(self):
        for secret in (f" {SECRET}\n", SECRET.encode(), ("old", SECRET)):
            self.assertTrue(verify(memoryview(BODY), sign(BODY), secret))
        self.assertTrue(verify(BODY, sign(BODY, "whsec_not-base64"), "whsec_not-base64"))
        unpadded = base64.b64encode(b"k" * 32).decode().rstrip("=")
        self.assertTrue(verify(BODY, standard_headers(BODY, b"k" * 32), ["not base64!", unpadded]))

    def test_an_empty_secret_never_passes(self):
        for secret in (None, "", " \n", [], [SECRET, ""], [SECRET, None], "whsec_", 7):
            with self.subTest(secret):
                self.assertRaises(ArautoConfigurationError, verify, BODY, sign(BODY), secret)
        self.assertFalse(verify(BODY, standard_headers(BODY, b""), "whsec_===="))

    def test_errors_name_the_mistake(self):
        mistakes = [
            ("raw bytes", json.dumps(json.loads(BODY)), sign(BODY)),
            ("body is empty", b"", sign(BODY)),
            (r"\d+ s old", BODY, sign(BODY, at=1)),
            ("ahead", BODY, sign(BODY, at=10**11)),
            ("does not match", BODY, sign(BODY, "other", at=1)),
            ("several.*signature_header", BODY, {"A-Signature": sign(BODY), "B-Signature": "x"}),
            ("no header", BODY, {}),
            ("missing", BODY, None),
            ("webhook-id", BODY, "v1,abc="),
            ("not a JSON object", b"[]", sign(b"[]")),
        ]
        for advice, body, headers in mistakes:
            with self.subTest(advice):
                self.assertRaisesRegex(ArautoSignatureError, advice, parse, body, headers, SECRET)
        self.assertRaisesRegex(ArautoConfigurationError, "already parsed", verify, json.loads(BODY), "", SECRET)
        self.assertRaisesRegex(ArautoConfigurationError, "headers", verify, BODY, object(), SECRET)

    def test_tolerance(self):
        signature = sign(BODY, at=1000)
        self.assertTrue(verify(BODY, signature, SECRET, now=1600, tolerance_seconds=600))
        self.assertFalse(verify(BODY, signature, SECRET, now=1001, tolerance_seconds=0))
        self.assertRaises(ArautoConfigurationError, verify, BODY, signature, SECRET, tolerance_seconds=float("nan"))

    def test_a_stale_signature_cannot_pose_as_a_legacy_one(self):
        digest = sign(BODY, at=1000).partition("v1=")[2]
        self.assertFalse(verify(b"1000." + BODY, f"sha256={digest}", SECRET))

    def test_garbled_headers_are_false_and_never_a_crash(self):
        pieces = ["t=", "v1=", "v1,", "sha256=", ",", " ", "=", "9" * 5000, "12", "²", "ç", "\ud800", "\0", "-"]
        generator = random.Random(1)
        for _ in range(2000):
            names = ("webhook-signature", "webhook-id", "webhook-timestamp")
            headers = {name: "".join(generator.choices(pieces, k=generator.randrange(7))) for name in names}
            self.assertIs(verify(BODY, headers, SECRET), False)

    def test_the_client_has_a_default_signature_header(self):
        webhooks = ArautoClient("key", "http://127.0.0.1", webhook_signature_header="X-Acme-Signature").webhooks
        headers = {"x-acme-signature": sign(BODY), "x-proxy-signature": "abc"}
        self.assertTrue(webhooks.verify(BODY, headers, SECRET))
        self.assertEqual(webhooks.parse(BODY, headers, SECRET).id, "evt_1")
        self.assertFalse(webhooks.verify(BODY, headers, SECRET, signature_header="X-Proxy-Signature"))


class Parsing(unittest.TestCase):
    def test_the_signed_body_beats_the_headers(self):
        headers = {"X-Acme-Event-Id": "evt_2", "X-Acme-Event-Type": "other", "X-Acme-Delivery-Id": "d1"}
        event = parse_signed(BODY, headers)
        self.assertEqual((event.id, event.type, event.delivery_id, event.test), ("evt_1", "charge.paid", "d1", False))
        self.assertEqual(event.data, {"name": "Conceição"})
        self.assertNotIn("Conceição", repr(event))

    def test_a_legacy_body_of_an_unknown_type(self):
        payload = {"event": "lease.signed", "data": {"object": {"kind": "flat"}}}
        event = parse_signed(payload)
        self.assertEqual((event.id, event.type, event.data), (None, "lease.signed", payload["data"]))
        self.assertEqual(parse_signed(payload, {"X-Acme-Event-Id": "evt_2"}).id, "evt_2")

    def test_a_flat_body(self):
        payload = {"event": "deposit.paid", "event_id": "evt_3", "amount_cents": 990}
        event = parse_signed(payload)
        self.assertEqual((event.id, event.type, event.data), ("evt_3", "deposit.paid", payload))

    def test_a_standard_body(self):
        body = b'{"type":"charge.paid","data":{"object":"charge"}}'
        headers = {**standard_headers(body, b"key"), "webhook-test": "true"}
        event = parse(body, headers, "whsec_a2V5")
        self.assertEqual((event.id, event.test, event.data), ("evt_9", True, {"object": "charge"}))

    def test_another_systems_test_header_does_not_hide_a_payment(self):
        self.assertFalse(parse_signed(BODY, {"X-AB-Test": "true"}).test)

    def test_a_renamed_signature_header_does_not_hide_a_test(self):
        headers = {"X-Sig": sign(BODY), "X-Acme-Test": "true"}
        self.assertTrue(parse(BODY, headers, SECRET, signature_header="X-Sig").test)

    def test_numbers_keep_their_digits(self):
        exact, long = "0.12345678901234567890123", "7" * 5000
        data = parse_signed(f'{{"data":{{"a":9007199254740993,"b":{exact},"c":19.99,"d":{long}}}}}'.encode()).data
        self.assertEqual(data, {"a": 9007199254740993, "b": Decimal(exact), "c": 19.99, "d": Decimal(long)})
