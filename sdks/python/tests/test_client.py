import pickle
import time
import unittest
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from email.utils import formatdate
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

from arauto import ArautoApiError, ArautoClient, ArautoConfigurationError, ArautoConnectionError

from .support import LoopbackServer, answer, hang_up, stall


def query_of(request):
    return dict(parse_qsl(urlsplit(request.path).query))


def feed_page(cursor, *ids):
    return answer(body={"data": [{"id": each} for each in ids], "nextCursor": cursor})


class MockedServerCase(unittest.TestCase):
    def setUp(self):
        self.waits = []
        self.enterContext(patch("arauto._transport.time.sleep", self.waits.append))

    def client(self, *answers, **options):
        self.server = LoopbackServer(self, *answers)
        return ArautoClient("ak_test_1", self.server.url, **options)


class EndpointPages(MockedServerCase):
    def test_the_list_has_every_page(self):
        client = self.client(feed_page("next", "a"), answer(body={"data": [{"id": "b"}]}))
        self.assertEqual(client.webhooks.endpoints.list(), {"data": [{"id": "a"}, {"id": "b"}]})
        self.assertEqual([query_of(request) for request in self.server.requests], [{}, {"cursor": "next"}])


class Retries(MockedServerCase):
    def test_a_read_outlasts_every_passing_fault(self):
        cut_short = answer(body=b'{"id"', headers={"Content-Length": "99"})
        client = self.client(answer(503), hang_up, answer(429), cut_short, answer(body={"id": "a"}), max_retries=4)
        self.assertEqual(client.account(), {"id": "a"})
        for wait, longest in zip(self.waits, [0.5, 1, 2, 4], strict=True):
            self.assertTrue(0.75 * longest <= wait <= longest, self.waits)

    def test_retries_run_out(self):
        self.assertRaises(ArautoApiError, self.client(answer(500)).account)
        self.assertEqual(len(self.server.requests), 3)

    def test_retry_after(self):
        values = ["7", formatdate(time.time() + 50, usegmt=True), "soon", "-3"]
        answers = [answer(429, headers={"Retry-After": value}) for value in values]
        self.client(*answers, answer(), max_retries=4).account()
        for wait, (least, most) in zip(self.waits, [(7, 7), (20, 50), (1.5, 2), (3, 4)], strict=True):
            self.assertTrue(least <= wait <= most, self.waits)

    def test_a_long_retry_after_is_left_to_the_caller(self):
        with self.assertRaises(ArautoApiError) as caught:
            self.client(answer(429, headers={"Retry-After": "3600"})).account()
        self.assertEqual((caught.exception.retry_after_seconds, self.waits), (3600, []))

    def test_writes_and_refusals_are_sent_once(self):
        client = self.client(answer(503), hang_up, answer(404))
        self.assertRaises(ArautoApiError, client.sandbox.create_charge, amount=1)
        self.assertRaises(ArautoConnectionError, client.webhooks.endpoints.delete, "e")
        self.assertRaises(ArautoApiError, client.account)
        self.assertEqual([request.method for request in self.server.requests], ["POST", "DELETE", "GET"])

    def test_timeout(self):
        client = self.client(stall, timeout_seconds=0.05, max_retries=0)
        self.assertRaisesRegex(ArautoConnectionError, "timed out", client.account)


class Errors(MockedServerCase):
    def test_an_api_error_survives_pickling(self):
        body = {"code": "BAD", "message": "No.", "requestId": "r1", "fieldErrors": {"url": ["is missing"]}}
        with self.assertRaises(ArautoApiError) as caught:
            self.client(answer(400, body)).account()
        error = pickle.loads(pickle.dumps(caught.exception))
        self.assertEqual((str(error), error.field_errors), ("No. (400 BAD, request r1)", {"url": ["is missing"]}))

    def test_a_page_that_is_not_the_api(self):
        for status in (200, 502):
            with self.assertRaisesRegex(ArautoApiError, f"base_url.*{status} UNEXPECTED_RESPONSE, request r2"):
                self.client(answer(status, b"<html>\xe7", {"X-Request-Id": "r2"})).account()

    def test_a_redirect_is_not_followed(self):
        client = self.client(answer(302, headers={"Location": "/elsewhere"}), answer())
        self.assertRaisesRegex(ArautoApiError, "/elsewhere", client.account)
        self.assertEqual(len(self.server.requests), 1)

    def test_bad_settings(self):
        bad = {
            "api_key": ["", None, "ak_hidden\nmore"],
            "base_url": ["", None, "127.0.0.1:8470", "ftp://a", "http://u:hidden@a", "http://a:x", "http://a..b"],
            "timeout_seconds": [0],
            "max_retries": [-1],
        }
        for name, values in bad.items():
            for value in values:
                with self.subTest(value):
                    with self.assertRaisesRegex(ArautoConfigurationError, name) as caught:
                        ArautoClient(**{"api_key": "key", "base_url": "http://127.0.0.1", name: value})
                    self.assertNotIn("hidden", str(caught.exception))

    def test_bad_arguments_send_nothing(self):
        client = self.client()
        with self.assertRaisesRegex(ArautoConfigurationError, "'endpoint'.*endpoint_id"):
            client.webhooks.deliveries.replay_bulk(endpoint="e1")
        for identifier in ("", "..", None):
            self.assertRaises(ArautoConfigurationError, client.webhooks.endpoints.get, identifier)
        self.assertRaises(ArautoConfigurationError, client.sandbox.create_charge, amount=float("nan"))
        self.assertEqual(self.server.requests, [])


class Requests(MockedServerCase):
    def test_settings_as_typed_and_escaped_ids(self):
        server = LoopbackServer(self)
        client = ArautoClient(" key\n", f" {server.url.upper()}/gateway/v1/ ", headers={"X-Arauto-Tenant": "t1"})
        client.charges.get("a/b?c#ç %")
        request = server.next_request()
        self.assertEqual(request.path, "/gateway/v1/charges/a%2Fb%3Fc%23%C3%A7%20%25")
        self.assertEqual((request.headers["Authorization"], request.headers["X-Arauto-Tenant"]), ("Bearer key", "t1"))

    def test_filters(self):
        since = datetime(2026, 7, 23, 11, 31, tzinfo=timezone(timedelta(hours=-3)))
        self.client().webhooks.events(since=since, until=date(2026, 8, 1), external_id="a&b=c", status=None)
        expected = {"since": "2026-07-23T14:31:00.000+00:00", "until": "2026-08-01", "externalId": "a&b=c"}
        self.assertEqual(query_of(self.server.next_request()), expected)

    def test_bodies(self):
        client = self.client()
        client.webhooks.endpoints.update("e", description=None, events="charge.paid", adopt_failing=False)
        client.sandbox.create_charge(amount=1, metadata={"n": [Decimal("1.10"), "\ud800"]})
        self.assertEqual(
            [request.body for request in self.server.requests],
            [
                b'{"description":null,"events":["charge.paid"],"adoptFailing":false}',
                b'{"amount":1,"metadata":{"n":[1.10,"\\ud800"]}}',
            ],
        )


class Feed(MockedServerCase):
    def test_the_cursor_never_passes_an_unread_event(self):
        feed = self.client(feed_page("c2", 1, 2), feed_page("c3", 3), feed_page("c3")).webhooks.iterate_feed(after="c0")
        self.assertEqual([(event["id"], feed.cursor) for event in feed], [(1, "c0"), (2, "c2"), (3, "c3")])

    def test_following_pins_now_then_long_polls_and_resumes_after_an_error(self):
        client = self.client(feed_page("c1"), feed_page("c2"), hang_up, feed_page("c3", 3), max_retries=0)
        feed = client.webhooks.iterate_feed(after="now", follow=True)
        self.assertEqual(feed.cursor, "c1")
        self.assertRaises(ArautoConnectionError, next, feed)
        self.assertEqual(next(feed), {"id": 3})
        polls = [{"after": cursor, "wait": "25"} for cursor in ("c1", "c2", "c2")]
        self.assertEqual([query_of(request) for request in self.server.requests], [{"after": "now"}, *polls])
