"""What someone who copies the disk, or watches the network, can learn."""

import base64
import json
import sqlite3
import stat
from contextlib import closing

import numpy as np
import psutil

from earlybell import Detector
from earlybell.encoder import CONTEXT
from earlybell_server import logs
from support.service import PASSPHRASE, WARNING_LINES, Chat, RunningService

MARKERS = (
    "zebrafish",
    "quillfeather",
    "marrowby",
    "tanglewick",
    "brindlemoor",
    "oxbowlantern",
    "77123456789",
)

# Runs the real command, and notes each thing that Python's networking is asked to do.
AUDITED = """
import json, os, sys
notes = open(os.environ["AUDIT"], "a", buffering=1)
def note(event, arguments):
    if event.startswith(("socket.", "subprocess.", "os.exec", "os.posix_spawn")) and "__new__" not in event:
        print(json.dumps([event, repr(arguments[-1 if event == "socket.bind" else 0])]), file=notes)
sys.addaudithook(note)
from earlybell_server.cli import main
main()
"""


def long_chat(service):
    text, name, handle, site, title, note, account = MARKERS
    browser = service.pair()
    who = {"handle": handle, "account": account, "profile": f"https://{site}.example/{handle}"}
    for ids in (True, False):
        chat = Chat(browser, f"{title}-{ids}", site=f"{site}.example", ids=ids)
        for number in range(100):
            chat.say(f"my {text} likes level {number}", name if number % 2 else "me", **who)
        for line in WARNING_LINES:
            chat.say(f"{line} {text}", name, **who)
        chat.send([chat.row([text], name), chat.row(text, direction=text)])
    browser.call("share", capture=chat.capture(chat.rows[-30:]), note=note)
    browser.heartbeat()
    alerts = browser.unlock().alerts()
    browser.call("parent/alert/export", id=1)
    assert all(marker in json.dumps(alerts) for marker in MARKERS)


def spellings(secret):
    raw = secret.encode()
    in_base64 = [base64.b64encode(raw[shift:])[:8] for shift in range(3)]
    return [raw, secret.encode("utf-16-le"), raw.hex().encode(), *in_base64]


def test_no_file_holds_a_word_a_name_or_an_embedding(running):
    long_chat(running)
    encoder = Detector().encoder
    context = np.zeros((CONTEXT, encoder.width), np.float32)
    embedding = encoder.encode(f"{WARNING_LINES[0]} {MARKERS[0]}", context, [False] * CONTEXT, []).embedding
    numbers = [embedding.ravel()[:4].astype(kind).tobytes() for kind in (np.float16, np.float32, np.float64)]
    secrets = (
        *MARKERS,
        "tell your parents",
        PASSPHRASE,
        running.recovery_code,
        running.recovery_code.replace("-", ""),
    )
    forbidden = [*numbers, *(spelling for secret in secrets for spelling in spellings(secret))]
    running.stop(kill=True)
    files = {file.name: file.read_bytes() for file in running.home.rglob("*") if file.is_file()}
    assert files["earlybell.db-wal"] and files["service.log"]
    assert [(name, each) for name, content in files.items() for each in forbidden if each in content] == []
    assert stat.S_IMODE(running.home.stat().st_mode) == 0o700
    with closing(sqlite3.connect(running.home / "earlybell.db")) as copy:
        # Nor is there room for one: besides what is sealed, each message leaves a token and 8 bits.
        # Eight bits of the text, and one for whose side the row is on.
        assert copy.execute("SELECT max(length(token)), max(mark) < 512 FROM seen").fetchone() == (8, 1)
        assert copy.execute("SELECT max(length(ledger)) FROM contacts").fetchone()[0] < 4000
        assert {len(blob) % 256 for (blob,) in copy.execute("SELECT sealed FROM excerpts")} == {48}


def test_by_default_the_service_opens_no_connection_and_looks_up_no_name(tmp_path):
    service = RunningService(tmp_path / "home")
    service.environment["AUDIT"] = str(tmp_path / "audit")
    try:
        long_chat(service.start("-c", AUDITED))
        process = psutil.Process(service.process.pid)
        # This would show a connection made by a native library, which Python's hook does not see.
        assert {tuple(each.laddr) for each in process.net_connections()} == {("127.0.0.1", service.port)}
        assert process.children() == []
    finally:
        service.stop()
    events = {tuple(json.loads(line)) for line in (tmp_path / "audit").read_text().splitlines()}
    address = repr(("127.0.0.1", service.port))
    # Waitress passes numeric addresses through these two calls, which then ask no name server.
    numeric = {("socket.getaddrinfo", "'0.0.0.0'"), ("socket.getnameinfo", address)}
    assert events - numeric == {("socket.bind", address)}


def test_a_failure_is_logged_without_the_text_that_caused_it():
    try:
        int(MARKERS[0])
    except ValueError as error:
        logged = logs.WithoutValues().formatException((ValueError, error, error.__traceback__))
    assert "ValueError" in logged
    assert MARKERS[0] not in logged
