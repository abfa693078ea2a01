"""A small client for `courant lsp`. In a text, `|` marks the cursor."""

import json
import re
import subprocess
import threading
from pathlib import Path
from queue import Queue
from typing import Any

SECONDS_ALLOWED = 120  # only so that a hang ends
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
Json = Any


def framed(message: Json) -> bytes:
    body = message if isinstance(message, bytes) else json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def lines_of(text: str) -> list[str]:
    return re.split(r"(?<=\n)|(?<=\r)(?!\n)", text)


class Client:
    def __init__(self, program: Path, folder: Path, *flags: str) -> None:
        self.folder = folder
        self.process = subprocess.Popen(
            [program, "lsp", *flags], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self.received: Queue[Json] = Queue()
        self.published: list[Json] = []
        self.texts: dict[str, str] = {}
        self.count = 0
        self.encoding = "utf-16"
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self.process.stdout
        with open(self.process.stdout.fileno(), "rb", closefd=False) as stream:
            while header := re.fullmatch(
                rb"Content-Length: (\d+)\r\n\r\n", stream.readline() + stream.readline()
            ):
                self.received.put(json.loads(stream.read(int(header[1])).decode()))
        self.received.put(None)

    def write(self, data: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(data)

    def _next(self) -> Json:
        message = self.received.get(timeout=SECONDS_ALLOWED)
        assert message, "the server has ended, or has written what is not a message"
        if "method" in message:
            self.published.append(message["params"])
        return message

    def response(self) -> Json:
        while "method" in (message := self._next()):
            pass
        return message

    def notify(self, method: str, params: Json = None) -> None:
        self.write(framed({"method": method, "params": params}))

    def send(self, method: str, params: Json = None) -> int:
        self.count += 1
        self.write(framed({"id": self.count, "method": method, "params": params}))
        return self.count

    def exchange(self, method: str, params: Json = None) -> Json:
        number = self.send(method, params)
        response = self.response()
        assert response["id"] == number, response
        return response

    def request(self, method: str, params: Json = None) -> Json:
        response = self.exchange(method, params)
        assert "error" not in response, response
        return response["result"]

    def initialize(self, capabilities: Json = None) -> Json:
        offered = self.request("initialize", {"capabilities": capabilities or {}})["capabilities"]
        self.encoding = offered["positionEncoding"]
        self.notify("initialized", {})
        return offered

    def close(self) -> int:
        assert self.process.stdin
        self.process.stdin.close()
        return self.process.wait(SECONDS_ALLOWED)

    # ---- Documents ----

    def uri(self, name: str = "model.pde") -> str:
        return name if ":" in name else (self.folder / name).as_uri()

    def edit(self, text: str, name: str = "model.pde") -> int:
        """Opens or changes a document, and gives its version."""
        self.count += 1
        document = {"uri": self.uri(name), "version": self.count}
        if self.uri(name) in self.texts:
            self.notify(
                "textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]}
            )
        else:
            self.notify(
                "textDocument/didOpen", {"textDocument": {**document, "languageId": "courant", "text": text}}
            )
        self.texts[self.uri(name)] = text
        return self.count

    def next_diagnostics(self, name: str = "model.pde", version: int | None = None) -> Json:
        while True:
            while self.published:
                params = self.published.pop(0)
                if params["uri"] == self.uri(name) and version in (None, params["version"]):
                    return params["diagnostics"]
            self._next()

    def diagnose(self, text: str, name: str = "model.pde") -> Json:
        return self.next_diagnostics(name, self.edit(text, name))

    def position(self, before: str) -> Json:
        codec, size = CODECS[self.encoding]
        *above, line = lines_of(before)
        return {"line": len(above), "character": len(line.encode(codec, "surrogatepass")) // size}

    def offset(self, text: str, position: Json) -> int:
        codec, size = CODECS[self.encoding]
        lines = lines_of(text)
        start = lines[position["line"]].encode(codec, "surrogatepass")
        assert position["character"] * size <= len(start), "a position lies beyond its line"
        start = start[: position["character"] * size]
        return sum(map(len, lines[: position["line"]])) + len(start.decode(codec, "surrogatepass"))

    def covered(self, text: str, span: Json) -> str:
        return text[self.offset(text, span["start"]) : self.offset(text, span["end"])]

    def ask_at(self, method: str, before: str, name: str = "model.pde", **more: Json) -> Json:
        place = {"textDocument": {"uri": self.uri(name)}, "position": self.position(before)}
        return self.request(f"textDocument/{method}", {**place, **more})

    def ask(self, method: str, marked: str, name: str = "model.pde", **more: Json) -> Json:
        before, _, after = marked.partition("|")
        self.edit(before + after, name)
        return self.ask_at(method, before, name, **more)

    def hover(self, marked: str, name: str = "model.pde") -> str | None:
        result = self.ask("hover", marked, name)
        return result["contents"]["value"] if result else None

    def complete(self, marked: str, **more: Json) -> list[str]:
        return [item["label"] for item in self.ask("completion", marked, **more)]
