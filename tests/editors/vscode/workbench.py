"""VS Code, as code-server serves it on loopback, worked by keyboard in headless Chromium."""

import contextlib
import json
import os
import re
import signal
import subprocess
import time

from browser import Browser

SECONDS_ALLOWED = 60  # only so that a hang ends
KEYS = {"ctrl": "\ue009", "shift": "\ue008", "enter": "\ue007", "esc": "\ue00c", "tab": "\ue004"}
KEYS |= {"end": "\ue010", "space": " ", "f1": "\ue031", "f12": "\ue03c"}
SETTINGS = {
    "telemetry.telemetryLevel": "off",
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "chat.disableAIFeatures": True,
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.colorTheme": "Default Dark Modern",
    "editor.minimap.enabled": False,
    "editor.quickSuggestions": False,
    "files.autoSave": "off",
}


def eventually(find):
    """What find() gives, once that is anything."""
    deadline = time.monotonic() + SECONDS_ALLOWED
    while not (found := find()):
        assert time.monotonic() < deadline, "it never came"
        time.sleep(0.1)
    return found


@contextlib.contextmanager
def serving(command, log, environment):
    """Runs a server that picks a port of its own, and gives its address."""
    with log.open("w") as output:
        server = subprocess.Popen(command, stdout=output, stderr=output, env=environment, process_group=0)
    try:
        yield eventually(lambda: re.search(r"listening on (http://[\d.:]+)", log.read_text()))[1]
    finally:
        os.killpg(server.pid, signal.SIGTERM)
        server.wait()


class Workbench:
    def __init__(self, browser, folder):
        self.browser, self.folder = browser, folder

    def configure(self, settings):
        (self.folder / ".vscode/settings.json").write_text(json.dumps(settings))

    def press(self, *chords):
        """Each chord is like `ctrl+p`."""
        actions = []
        for chord in chords:
            keys = [KEYS.get(key, key) for key in (chord.split("+") if len(chord) > 1 else chord)]
            actions += [{"type": "keyDown", "value": key} for key in keys]
            actions += [{"type": "keyUp", "value": key} for key in reversed(keys)]
        self.browser.call("/actions", {"actions": [{"type": "key", "id": "keyboard", "actions": actions}]})

    def each(self, selector, value="element.innerText"):
        """A value for each visible element that the selector picks."""
        script = f"""return [...document.querySelectorAll(arguments[0])]
                         .filter(element => element.checkVisibility()).map(element => {value})"""
        found = self.browser.run(script, selector)
        return [text.replace("\N{NO-BREAK SPACE}", " ") for text in found]

    def shows(self, selector, words):
        return eventually(lambda: next((text for text in self.each(selector) if words in text), None))

    def pick(self, typed, offered):
        self.press("ctrl+p")
        eventually(lambda: self.each(".quick-input-box input:focus", "'open'"))
        self.press(*typed)
        self.shows(".quick-input-list .monaco-list-row.focused", offered)
        self.press("enter")

    def command(self, title):
        self.pick(">" + title, title)

    def open(self, name, place=""):
        self.pick(str(self.folder / name), name)  # a whole path needs no search
        self.shows(".tab.active", name)
        eventually(lambda: self.each(".editor-instance .monaco-editor.focused", "'open'"))
        if place:
            self.pick(place, "line")

    def language(self):
        return "".join(self.each("[id='status.editor.mode']")).strip()


@contextlib.contextmanager
def workbench(tools, packages, program, home, folder):
    """With the packages installed, the program's folder on PATH, and `folder` open."""
    environment = {"HOME": str(home), "PATH": f"{program.parent}:{tools}:{os.environ['PATH']}"}
    (home / ".profile").write_text(f"export PATH='{environment['PATH']}'\n")  # VS Code asks a login shell
    environment["EXTENSIONS_GALLERY"] = "{}"
    code = [tools / "code-server", "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    subprocess.run(
        [*code, *(f"--install-extension={each}" for each in packages)], env=environment, check=True
    )
    for settings in [home / "data/User", folder / ".vscode"]:
        settings.mkdir(exist_ok=True)
    (home / "data/User/settings.json").write_text(json.dumps(SETTINGS))
    code += ["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"]
    code += ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"]
    with serving(code, home / "code.log", environment) as address, Browser(1100, 800) as browser:
        bench = Workbench(browser, folder)
        bench.configure({})
        browser.open(f"{address}/?folder={folder}")
        bench.shows(".explorer-item", ".pde")
        yield bench
