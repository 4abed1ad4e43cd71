"""A receiver that verifies each delivery, sets tests aside, and handles each event once.

Run it with: WEBHOOK_SECRET=... python examples/receiver.py
"""

import hashlib
import os
import sqlite3
import sys
from contextlib import closing

from flask import Flask, request

import arauto

SECRET = os.environ.get("WEBHOOK_SECRET", "").strip() or sys.exit("Set WEBHOOK_SECRET to the endpoint's secret.")
DATABASE_FILE = os.environ.get("DATABASE_FILE", "receiver.sqlite3")

with closing(sqlite3.connect(DATABASE_FILE)) as setup:
    setup.executescript("""
        CREATE TABLE IF NOT EXISTS seen_events (id TEXT PRIMARY KEY);
        CREATE TABLE IF NOT EXISTS shipments (charge_id TEXT NOT NULL);
    """)

app = Flask(__name__)
app.config["MAX_CONTENT_LENGTH"] = 1024 * 1024
app.logger.setLevel("INFO")


@app.post("/webhooks")
def receive() -> tuple[dict[str, str], int]:
    body = request.get_data()  # The raw bytes: request.json would lose what was signed.
    try:
        event = arauto.parse(body, request.headers, SECRET)
    except arauto.ArautoSignatureError as error:
        app.logger.warning("refused: %s", error)
        return {"outcome": "refused"}, 401

    outcome = "test" if event.test else handle_once(event, event.id or hashlib.sha256(body).hexdigest())
    app.logger.info("%s: %r", outcome, event)
    return {"outcome": outcome}, 200


def handle_once(event: arauto.WebhookEvent, event_id: str) -> str:
    # One transaction: if the work fails, the mark goes with it, and the retry does the work.
    with closing(sqlite3.connect(DATABASE_FILE)) as database, database:
        if database.execute("INSERT OR IGNORE INTO seen_events VALUES (?)", [event_id]).rowcount == 0:
            return "duplicate"
        match event.type:
            case "charge.paid":
                database.execute("INSERT INTO shipments VALUES (?)", [event.data["id"]])
            case "deposit.paid":  # The same fact in the moneyfly dialect.
                database.execute("INSERT INTO shipments VALUES (?)", [event.data["internal_id"]])
            case _:
                return "ignored"  # Still a 200: new types may appear at any time.
    return "handled"


if __name__ == "__main__":
    app.run(host="127.0.0.1", port=int(os.environ.get("PORT", "3000")))
