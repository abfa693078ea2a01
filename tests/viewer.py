"""Starts `courant run --view`, and talks to it as its page does."""

import http.client
import json
import re
import signal
import struct
import subprocess
import tempfile
import time
from array import array
from urllib.parse import urlsplit

SECONDS_ALLOWED = 120  # only so that a hang ends
TOP, MISSING = 65534, 65535


def eventually(question):
    """The first answer that is true."""
    deadline = time.monotonic() + SECONDS_ALLOWED
    while not (answer := question()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
    return answer


class View:
    def __init__(self, courant, *arguments, stdin=subprocess.DEVNULL):
        self.streams = [tempfile.TemporaryFile("a+", encoding="utf-8") for _ in range(2)]  # noqa: SIM115
        command = [courant.program, "run", *map(str, arguments), "--view"]
        self.process = subprocess.Popen(
            command, cwd=courant.folder, stdin=stdin, stdout=self.streams[0], stderr=self.streams[1]
        )
        self.address = eventually(self._find_address)[0]
        self.port, self.path = urlsplit(self.address).port, urlsplit(self.address).path

    def _find_address(self):
        assert self.process.poll() is None, self.said
        return re.search(r"http://\S+(?= )", self.said)

    def __enter__(self):
        return self

    def __exit__(self, kind, *_):
        try:
            if kind is None and self.process.poll() is None:
                assert self.end() in (0, 1, 2, 3, 130), self.said
        finally:
            self.process.kill()
            self.process.wait()
            for stream in self.streams:
                stream.close()

    def _text(self, index):
        self.streams[index].seek(0)
        return self.streams[index].read()

    @property
    def printed(self):
        return self._text(0)

    @property
    def said(self):
        return self._text(1)

    def end(self):
        """Presses Ctrl-C, and gives the exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(SECONDS_ALLOWED)

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=SECONDS_ALLOWED)
        try:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read(), response.headers
        finally:
            connection.close()

    def post(self, route, body, **headers):
        headers = {"Content-Type": "application/json"} | {k.replace("_", "-"): v for k, v in headers.items()}
        return self.request("POST", self.path + route, json.dumps(body), headers)[:2]

    def state(self, **known):
        status, body = self.post("state", known)
        assert status == 200
        return json.loads(body)

    def until(self, **wanted):
        """The first state that has these values."""
        return eventually(lambda: wanted.items() <= (state := self.state()).items() and state)

    def control(self, action, **details):
        def ask():
            answer = json.loads(self.post("control", {"action": action, **details})[1])
            return answer["outcome"] != "busy" and answer

        return eventually(ask)

    def set(self, name, value):
        return self.control("set", name=name, value=None if value is None else str(value))["outcome"]

    def rewind(self):
        """Starts a new run, which stands at its first values."""
        self.until(run=self.state()["run"] or 1)
        self.control("pause")
        assert self.control("restart")["outcome"] == "restarted"
        return self.until(phase="running")

    def step(self, count=1):
        steps = self.state()["steps"]
        for _ in range(count):
            self.control("step")
        return self.until(steps=steps + count)

    def finish(self):
        self.control("speed", speed="full")
        self.control("play")
        return eventually(lambda: (state := self.state())["phase"] in ("ended", "failed") and state)

    def look(self, name, **wish):
        """One panel's answer. With a `width`, its `values` are rows, with None for a missing point."""
        names = [look["name"] for look in eventually(lambda: self.state().get("outline"))["looks"]]
        panels = {"panels": [{"look": names.index(name), **wish}]}
        body = eventually(lambda: (answer := self.post("look", panels))[0] == 200 and answer[1])
        (length,) = struct.unpack_from("I", body)
        (panel,) = json.loads(body[4 : 4 + length])["panels"]
        if panel.get("kind") == "picture":
            panel["pixels"] = body[4 + length :]
        if "range" in panel:
            (low, high), width = panel["range"], len(panel["axes"][0]["at"])
            levels = array("H", body[4 + length :])
            values = [None if level == MISSING else low + (high - low) * level / TOP for level in levels]
            panel["values"] = [values[i : i + width] for i in range(0, len(values), width)]
        return panel

    def value(self, name, *point, **wish):
        return self.look(name, probe=point, **wish)["probe"]["value"]
