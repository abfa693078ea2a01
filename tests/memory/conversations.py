"""What an editor says to `courant lsp`, and a page to the view. Each stops talking when the answers stop."""

import http.client
import json
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from starving import SECONDS_ALLOWED, Ending

MOST_SILENCES = 5
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def finish(process: subprocess.Popen[bytes]) -> tuple[int, str, str]:
    try:
        printed, said = process.communicate(timeout=SECONDS_ALLOWED)
    finally:
        process.kill()
    return process.returncode, printed.decode(), said.decode()


def edit(command: list[str], folder: Path, variables: dict[str, str]) -> Ending:
    """Each message gets one in return, which becomes a line of the output."""
    document = {"uri": (folder / "model.pde").as_uri()}
    at = {"textDocument": document, "position": {"line": 1, "character": 7}}
    opened = {"textDocument": document | {"version": 1, "text": "param n=3\nprint n + m # \ud800\n"}}
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"method": "textDocument/didOpen", "params": opened},
        {"id": 2, "method": "textDocument/hover", "params": at},
        {"id": 3, "method": "textDocument/definition", "params": at},
        {"id": 4, "method": "shutdown"},
    ]
    process = subprocess.Popen(command, cwd=folder, env=variables, bufsize=0, **PIPES)
    answers = []
    with suppress(BrokenPipeError):
        for body in map(json.dumps, messages):
            process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
            if not (header := process.stdout.readline() + process.stdout.readline()):
                break
            answers.append(process.stdout.read(int(header.split()[1])).decode())
    status, _, said = finish(process)
    return status, "\n".join(answers), said


def ask(address: str, route: str, question: object) -> bytes | None:
    """A page asks again if it gets no answer."""
    place = urlsplit(address)
    connection = http.client.HTTPConnection("127.0.0.1", place.port, timeout=SECONDS_ALLOWED)
    try:
        connection.request(
            "POST", place.path + route, json.dumps(question), {"Content-Type": "application/json"}
        )
        response = connection.getresponse()
        return response.read() if response.status == 200 else None
    except (ConnectionError, http.client.HTTPException):
        return None
    finally:
        connection.close()


def follow(address: str) -> list[str]:
    """Gives what the run has said and shows once it has ended. It gives up on a server that stays silent."""
    ask(address, "control", {"action": "speed", "speed": "full"})
    deadline, silences = time.monotonic() + SECONDS_ALLOWED, 0
    while silences < MOST_SILENCES and time.monotonic() < deadline:
        state = json.loads(ask(address, "state", {}) or "{}")
        if problem := state.get("problem") or state.get("failure"):
            return [json.dumps(problem)]
        is_over = state.get("phase") == "ended"
        if look := is_over and ask(address, "look", {"panels": [{"look": 0, "width": 4, "height": 4}]}):
            return [json.dumps(state[part]) for part in ("lines", "series")] + [repr(look)]
        silences += is_over or not state
        time.sleep(0.005)
    if silences < MOST_SILENCES:
        raise TimeoutError
    return []


def watch(command: list[str], folder: Path, variables: dict[str, str]) -> Ending:
    process = subprocess.Popen(command, cwd=folder, env=variables, bufsize=0, **PIPES)
    greeting = process.stderr.readline().decode()
    address = re.search(r"http://\S+", greeting)
    if not address:
        status, _, said = finish(process)
        return status, "", greeting + said
    try:
        shown = follow(address[0])
    finally:
        process.send_signal(signal.SIGINT)
        status, _, said = finish(process)
    return status, "\n".join(shown), said
