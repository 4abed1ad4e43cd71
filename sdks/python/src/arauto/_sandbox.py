from collections.abc import Mapping
from datetime import datetime
from typing import Literal, cast

from ._transport import Answer, Transport, segment, without_none
from .types import (
    Charge,
    Customer,
    MedCase,
    MoneyOutcome,
    Payout,
    SandboxEventRun,
    SandboxTimeline,
    ScenarioList,
    ScenarioRun,
)


class Sandbox:
    """Makes real test events. It needs a test key. Amounts are whole cents."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def create_charge(
        self,
        *,
        amount: int,
        currency: str | None = None,
        payment_method: str | None = None,
        customer: Customer | None = None,
        metadata: Mapping[str, object] | None = None,
        external_id: str | None = None,
        utm: str | None = None,
        expires_at: datetime | str | None = None,
        expected_payer_document: str | None = None,
    ) -> Charge:
        body = without_none(
            amount=amount,
            currency=currency,
            payment_method=payment_method,
            customer=customer,
            metadata=metadata,
            external_id=external_id,
            utm=utm,
            expires_at=expires_at,
            expected_payer_document=expected_payer_document,
        )
        return cast(Charge, self._transport.send("POST", "/sandbox/charges", body))

    def pay_charge(self, charge_id: str) -> Charge:
        return cast(Charge, self._act_on(charge_id, "pay"))

    def expire_charge(self, charge_id: str) -> Charge:
        return cast(Charge, self._act_on(charge_id, "expire"))

    def fail_charge(self, charge_id: str) -> Charge:
        return cast(Charge, self._act_on(charge_id, "fail"))

    def refund_charge(self, charge_id: str, *, amount: int | None = None, reason: str | None = None) -> Charge:
        """Refund `amount`, or all that is left."""
        return cast(Charge, self._act_on(charge_id, "refund", amount=amount, reason=reason))

    def dispute_charge(
        self, charge_id: str, *, reason: str | None = None, outcome: MoneyOutcome | None = None
    ) -> MedCase:
        """Open a MED case. With `outcome`, also close it."""
        return cast(MedCase, self._act_on(charge_id, "dispute", reason=reason, outcome=outcome))

    def close_dispute(self, med_case_id: str, *, outcome: MoneyOutcome) -> MedCase:
        """Close a MED case that `dispute_charge` left open."""
        path = f"/sandbox/disputes/{segment(med_case_id)}/close"
        return cast(MedCase, self._transport.send("POST", path, {"outcome": outcome}))

    def create_payout(
        self,
        *,
        amount: int | None = None,
        outcome: Literal["paid", "failed", "cancelled", "returned"] | None = None,
        currency: str | None = None,
        external_id: str | None = None,
        utm: str | None = None,
        failure_code: str | None = None,
    ) -> Payout:
        """Simulate a payout to its end, which is `paid` by default."""
        body = without_none(
            amount=amount,
            outcome=outcome,
            currency=currency,
            external_id=external_id,
            utm=utm,
            failure_code=failure_code,
        )
        return cast(Payout, self._transport.send("POST", "/sandbox/payouts", body))

    def scenarios(self) -> ScenarioList:
        return cast(ScenarioList, self._transport.get("/sandbox/scenarios"))

    def run_scenario(self, name: str, *, amount: int | None = None) -> ScenarioRun:
        """Play one of `scenarios()`, such as `late-payment`."""
        path = f"/sandbox/scenarios/{segment(name)}"
        return cast(ScenarioRun, self._transport.send("POST", path, without_none(amount=amount)))

    def trigger_event(self, *, type: str, amount: int | None = None) -> SandboxEventRun:
        """Make whatever payment it takes to send one event of the catalog."""
        body = without_none(type=type, amount=amount)
        return cast(SandboxEventRun, self._transport.send("POST", "/sandbox/events", body))

    def timeline(self, payment_id: str) -> SandboxTimeline:
        """A test payment's events and their deliveries, and why an event had none."""
        return cast(SandboxTimeline, self._transport.get(f"/sandbox/payments/{segment(payment_id)}/timeline"))

    def _act_on(self, charge_id: str, action: str, **fields: object) -> Answer:
        return self._transport.send("POST", f"/sandbox/charges/{segment(charge_id)}/{action}", without_none(**fields))
