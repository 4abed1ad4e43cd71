"""Needs ARAUTO_URL and ARAUTO_ADMIN_KEY of a server that allows loopback targets. python.test.ts starts one."""

import json
import os
import time
import unittest
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from types import UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict
from urllib.request import Request, urlopen

from arauto import ArautoApiError, ArautoClient, ArautoConfigurationError

from .support import LoopbackServer, answer

URL = os.environ["ARAUTO_URL"]


def create_keys(brand):
    headers = {"Authorization": f"Bearer {os.environ['ARAUTO_ADMIN_KEY']}", "Content-Type": "application/json"}
    body = json.dumps({"name": "Shop", "brand": brand}).encode()
    with urlopen(Request(f"{URL}/admin/v1/tenants", body, headers)) as response:
        return json.load(response)["keys"]


def conforms(value, hint):
    origin, arguments = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        if not isinstance(value, dict):
            return False
        fields = get_type_hints(hint)
        known = hint.__required_keys__ <= value.keys() <= fields.keys()
        return known and all(conforms(item, fields[name]) for name, item in value.items())
    if origin in (Union, UnionType):
        return any(conforms(value, option) for option in arguments)
    if origin is Literal:
        return value in arguments
    if origin in (list, dict):
        items = value.values() if isinstance(value, dict) else value
        return isinstance(value, origin) and all(conforms(item, arguments[-1]) for item in items)
    return hint is Any or isinstance(value, int | float if hint is float else hint)


class AgainstServer(unittest.TestCase):
    def start(self, brand="moonip"):
        self.keys = create_keys(brand)
        self.client = ArautoClient(self.keys["test"], URL)
        self.webhooks, self.sandbox = self.client.webhooks, self.client.sandbox
        self.endpoints, self.deliveries = self.webhooks.endpoints, self.webhooks.deliveries

    def call(self, method, *arguments, **options):
        """Calls a method, and holds the server's answer to the method's declared type."""
        result, declared = method(*arguments, **options), get_type_hints(method)["return"]
        self.assertTrue(conforms(result, declared), f"{result} is not a {declared}")
        return result

    def subscribe(self, events, *answers):
        self.receiver = LoopbackServer(self, *answers)
        return self.call(self.endpoints.create, url=self.receiver.url, events=events)

    def receive(self, secret):
        request = self.receiver.next_request()
        return self.webhooks.parse(request.body, request.headers, secret)

    def paid_charge(self, **fields):
        charge = self.call(self.sandbox.create_charge, amount=1050, **fields)
        return self.call(self.sandbox.pay_charge, charge["id"])

    def wait_for(self, status, count):
        self.wait_until(lambda: self.call(self.webhooks.stats)[status] == count, f"{count} {status}")

    def wait_until(self, reached, what):
        # An outcome is recorded a moment after the receiver answers, and the API has no signal for that.
        deadline = time.monotonic() + 30
        while not reached():
            self.assertLess(time.monotonic(), deadline, f"never saw {what}")
            time.sleep(0.02)

    def test_each_dialect_is_received_and_verified(self):
        for brand, name, id_field in [
            ("moonip", "charge.paid", "id"),
            ("moneyfly", "deposit.paid", "internal_id"),
            ("standard", "charge.paid", "id"),
        ]:
            with self.subTest(brand):
                self.start(brand)
                self.assertEqual(self.call(self.client.account)["brand"]["dialect"], brand)
                self.assertIn(name, [entry["name"] for entry in self.call(self.webhooks.event_catalog)])
                endpoint = self.subscribe([name])
                charge = self.paid_charge()
                event = self.receive(endpoint["secret"])
                [delivery] = self.call(self.deliveries.list)["data"]
                self.assertEqual((event.id, event.type, event.test), (delivery["eventId"], name, True))
                self.assertEqual(event.data[id_field], charge["id"])
                self.assertEqual(event.delivery_id, delivery["id"] if brand == "moonip" else None)

    def test_both_secrets_verify_during_a_rotation(self):
        name = "charge.paid"
        for brand in ("moonip", "standard"):
            self.start(brand)
            endpoint = self.subscribe([name])
            rotated = self.call(self.endpoints.rotate_secret, endpoint["id"], grace_seconds=60)
            self.assertTrue(self.call(self.endpoints.test, endpoint["id"], type=name)["success"])
            request = self.receiver.next_request()
            self.assertNotEqual(rotated["secret"], endpoint["secret"])
            for secret in (endpoint["secret"], rotated["secret"]):
                self.assertTrue(self.webhooks.verify(request.body, request.headers, secret))
        self.assertTrue(self.call(ArautoClient(self.keys["live"], URL).webhooks.rotate_secret)["secret"])

    def test_endpoints(self):
        self.start()
        endpoint_id = self.subscribe(["charge.paid"])["id"]
        self.assertEqual(self.call(self.endpoints.update, endpoint_id, description="Ação")["description"], "Ação")
        self.assertIsNone(self.endpoints.update(endpoint_id, description=None)["description"])
        self.assertEqual(self.call(self.endpoints.list)["data"], [self.call(self.endpoints.get, endpoint_id)])
        # This receiver verifies nothing.
        self.assertFalse(self.call(self.endpoints.check, endpoint_id)["passed"])
        self.assertTrue(self.call(self.endpoints.delete, endpoint_id)["deleted"])
        self.assertRaisesRegex(ArautoApiError, "404", self.endpoints.get, endpoint_id)

    def test_endpoint_options(self):
        self.start()
        receiver = LoopbackServer(self)
        oauth2 = {"tokenUrl": receiver.url, "clientId": "shop", "clientSecret": "hidden"}
        settings = {"url": receiver.url, "events": ["charge.paid"], "filter": {"metadata.store_id": [7]}}
        self.assertEqual(self.call(self.endpoints.preview_create, **settings)["adopted"], 0)
        made = self.call(self.endpoints.create, **settings, headers={"X-Shop": "7"}, oauth2=oauth2, rate_limit=5)
        self.assertEqual(
            (made["filter"], made["headers"], made["oauth2"]["clientId"], made["rateLimit"]),
            ({"metadata.store_id": ["7"]}, {"X-Shop": "***"}, "shop", 5),
        )
        self.assertEqual(self.call(self.endpoints.preview_update, made["id"], status="INACTIVE")["cancelled"], 0)
        changed = self.endpoints.update(made["id"], oauth2=None, rate_limit=None, paused=True, ordered=True)
        fields = ["status", "oauth2", "rateLimit", "paused", "ordered"]
        self.assertEqual([changed[name] for name in fields], ["ACTIVE", None, None, True, True])
        actions = [entry["action"] for entry in self.webhooks.iterate_audit(limit=1)]
        self.assertEqual(actions[:2], ["endpoint.updated", "endpoint.created"])
        [entry] = self.call(self.webhooks.audit, action="endpoint.updated")["data"]
        self.assertIs(entry["changes"]["paused"]["new"], True)

    def test_a_repeat_with_an_idempotency_key_gets_the_first_answer(self):
        self.start()
        first, again = (self.client.with_idempotency_key("order-1").sandbox.create_charge(amount=1) for _ in range(2))
        self.assertEqual(first, again)
        self.assertNotEqual(self.sandbox.create_charge(amount=1)["id"], first["id"])
        self.assertRaises(ArautoConfigurationError, self.client.with_idempotency_key, "")

    def test_recovery_and_replay_jobs(self):
        self.start()
        replays = self.webhooks.replays
        run = self.call(self.sandbox.trigger_event, type="charge.paid", amount=700)
        [entry] = self.call(self.sandbox.timeline, run["resourceId"])["data"]
        self.assertEqual({event["reasonCode"] for event in entry["events"]}, {"no_endpoint"})
        endpoint = self.subscribe(["charge.paid"])
        job = self.call(self.endpoints.recover, endpoint["id"], since=datetime.now(UTC) - timedelta(hours=1))
        self.assertEqual(self.receive(endpoint["secret"]).data["amount"], 700)
        self.wait_for("DELIVERED", 1)
        self.assertEqual(self.call(replays.get, job["id"])["kind"], "recover")
        counted = self.call(replays.start, status="DELIVERED", match="exact", dry_run=True)
        self.assertEqual((counted["id"], counted["total"]), (None, 1))
        empty = self.call(replays.start, ended_by="exhaustion", idempotency_key="once")
        self.assertEqual(self.call(replays.stop, empty["id"])["total"], 0)
        self.assertCountEqual([each["id"] for each in self.call(replays.list)["data"]], [job["id"], empty["id"]])

    def test_paging(self):
        self.start()
        endpoint_id = self.subscribe(["charge.paid"])["id"]
        charges = [self.paid_charge(external_id=f"order {number}")["id"] for number in range(5)]
        self.wait_for("DELIVERED", 5)
        since = datetime.now(UTC) - timedelta(hours=1)
        rows = list(self.deliveries.iterate(limit=2, since=since, endpoint_id=endpoint_id))
        self.assertCountEqual([row["resourceId"] for row in rows], charges)
        self.assertEqual(self.call(self.deliveries.list, offset=3)["data"], rows[3:])
        cursor = self.call(self.webhooks.events, limit=2)["nextCursor"]
        self.assertEqual(self.webhooks.events(cursor=cursor)["data"], rows[2:])
        self.assertEqual(
            [row["resourceId"] for row in self.webhooks.iterate_events(external_id="order 3")], charges[3:4]
        )
        self.assertEqual(len(self.call(self.webhooks.overview, hours=2)["endpoints"]), 1)
        with self.assertWarnsRegex(UserWarning, "status"):
            next(self.deliveries.iterate(status="LOST"))

    def test_replay(self):
        self.start("moneyfly")  # Its first retry is a minute away, so only a replay sends again.
        endpoint = self.subscribe(["deposit.paid"], answer(500), answer(500), answer(200))
        self.paid_charge()
        self.paid_charge()
        failed = {self.receive(endpoint["secret"]).id for _ in range(2)}
        self.wait_for("FAILED", 2)
        self.wait_until(lambda: self.call(self.webhooks.overview, mode="test")["failing"], "a failing endpoint")
        self.assertEqual(self.call(self.endpoints.preview_delete, endpoint["id"])["cancelled"], 2)
        first = self.call(self.deliveries.get, self.deliveries.list(status="FAILED")["data"][0]["id"])
        self.assertEqual([log["statusCode"] for log in first["logs"]], [500])
        self.assertEqual(self.deliveries.get(first["id"], logs_before=1)["logs"], [])
        self.call(self.deliveries.replay, first["id"])
        self.assertEqual(self.receive(endpoint["secret"]).id, first["eventId"])
        self.assertEqual(self.call(self.deliveries.replay_bulk, endpoint_id=endpoint["id"])["replayed"], 1)
        self.assertEqual({self.receive(endpoint["secret"]).id}, failed - {first["eventId"]})

    def test_feed(self):
        self.start()
        self.paid_charge()
        following = self.webhooks.iterate_feed(after="now", follow=True)
        metadata = {"n": 9007199254740993, "rate": Decimal("0.12345678901234567890123"), "text": "ação 🎉"}
        self.sandbox.create_charge(amount=1, metadata=metadata)
        self.assertEqual(next(following)["payload"]["data"]["object"]["metadata"], metadata)
        feed = self.webhooks.iterate_feed(limit=2)
        self.assertEqual([event["type"] for event in feed], ["charge.created", "charge.paid", "charge.created"])
        self.assertEqual(len(self.call(self.webhooks.feed)["data"]), 3)
        self.assertIn("9007199254740993", list(self.webhooks.iterate_feed(payload="text"))[-1]["payload"])
        # The server holds this answer for longer than the client's own timeout.
        impatient = ArautoClient(self.keys["test"], URL, timeout_seconds=1.5, max_retries=0)
        self.assertEqual(impatient.webhooks.feed(after=feed.cursor, wait=2)["data"], [])

    def test_sandbox_and_payment_state(self):
        self.start()
        for end, status in [(self.sandbox.expire_charge, "expired"), (self.sandbox.fail_charge, "failed")]:
            self.assertEqual(self.call(end, self.sandbox.create_charge(amount=1)["id"])["status"], status)
        charge = self.paid_charge(customer={"name": "Buyer"}, expires_at=datetime.now(UTC) + timedelta(hours=1))
        self.call(self.sandbox.refund_charge, charge["id"], amount=50, reason="damaged")
        self.assertEqual(self.call(self.client.charges.get, charge["id"])["amount_refunded"], 50)
        payout = self.call(self.sandbox.create_payout, outcome="failed", failure_code="invalid_pix_key")
        self.assertEqual(self.call(self.client.payouts.get, payout["id"])["failure_code"], "invalid_pix_key")
        self.assertEqual(self.call(self.sandbox.create_payout, outcome="returned")["status"], "returned")
        self.assertEqual(self.sandbox.create_charge(amount=1, payment_method="boleto")["payment_method"], "boleto")
        case = self.sandbox.dispute_charge(self.paid_charge()["id"])
        self.assertEqual(self.call(self.sandbox.close_dispute, case["id"], outcome="lost")["money_outcome"], "lost")

    def test_disputes_and_scenarios(self):
        self.start()
        endpoint = self.subscribe(["med.resolved"])
        case = self.call(self.sandbox.dispute_charge, self.paid_charge()["id"], outcome="lost")
        legacy = self.receive(endpoint["secret"])
        self.assertEqual((legacy.type, legacy.data["outcome"]), ("med.resolved", "lost"))
        self.assertEqual(legacy.id, self.deliveries.list()["data"][0]["eventId"])
        self.assertIn("med-won", [scenario["name"] for scenario in self.call(self.sandbox.scenarios)["data"]])
        run = self.call(self.sandbox.run_scenario, "med-won", amount=700)
        cases = self.client.med_cases
        self.assertEqual(self.call(cases.get, case["id"]), case)
        self.assertEqual([each["amount"] for each in self.call(cases.list, charge_id=run["resourceId"])["data"]], [700])
        self.assertCountEqual([each["amount"] for each in cases.iterate(limit=1)], [700, 1050])

    def test_errors(self):
        self.start()
        with self.assertRaises(ArautoApiError) as caught:
            self.sandbox.create_charge(amount=10.5)
        self.assertEqual((caught.exception.status, list(caught.exception.field_errors)), (400, ["amount"]))
        self.assertTrue(caught.exception.request_id)
        with self.assertRaisesRegex(ArautoApiError, "LEGACY_WEBHOOK_EVENT") as caught:
            self.subscribe(["payment.completed"])
        self.assertEqual(caught.exception.body["replacement"], "charge.paid")
        self.assertRaisesRegex(ArautoApiError, "401", ArautoClient("ak_test_wrong", URL).account)
