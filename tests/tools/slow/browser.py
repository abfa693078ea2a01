"""Headless Chromium, driven through chromedriver's WebDriver protocol. It can reach nothing but loopback."""

import base64
import http.client
import json
import re
import subprocess

from viewer import SECONDS_ALLOWED

ELEMENT = "element-6066-11e4-a52e-4f735466cecf"  # the key that the standard gives a reference
FLAGS = [
    "--headless=new",
    "--no-sandbox",  # which containers do not allow
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class Browser:
    def __init__(self, width=1280, height=860):
        self.driver = subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True)
        matches = (re.search(r"successfully on port (\d+)", line) for line in self.driver.stdout)
        self.port = int(next(filter(None, matches))[1])
        options = {
            "goog:chromeOptions": {"args": [*FLAGS, f"--window-size={width},{height}"]},
            "goog:loggingPrefs": {"browser": "SEVERE"},
        }
        self.session = "/session"
        try:
            self.session += "/" + self.call("", {"capabilities": {"alwaysMatch": options}})["sessionId"]
        except BaseException:
            self._stop_driver()
            raise

    def _stop_driver(self):
        self.driver.terminate()
        self.driver.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            self.call("", method="DELETE")
        finally:
            self._stop_driver()

    def call(self, path, body=None, method=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=SECONDS_ALLOWED)
        try:
            method = method or ("GET" if body is None else "POST")
            connection.request(method, self.session + path, None if body is None else json.dumps(body))
            response = connection.getresponse()
            value = json.load(response)["value"]
        finally:
            connection.close()
        assert response.status == 200, value
        return value

    def open(self, address):
        self.call("/url", {"url": address})

    def run(self, script, *arguments):
        """The script's value; if that is a promise, what it comes to."""
        return self.call("/execute/sync", {"script": script, "args": arguments})

    def find(self, selector):
        return self.run("return document.querySelector(arguments[0])", selector)

    def text(self, selector):
        """Empty unless the element is there and shown."""
        script = """
            const found = document.querySelector(arguments[0]);
            return found?.checkVisibility() ? found.textContent : "";
            """
        return self.run(script, selector)

    def click(self, selector):
        self.call(f"/element/{self.find(selector)[ELEMENT]}/click", {})

    def type(self, selector, text):
        """In place of what the box holds, and then Enter."""
        select_all, enter = "\ue009a\ue000", "\ue007"
        self.call(f"/element/{self.find(selector)[ELEMENT]}/value", {"text": select_all + text + enter})

    def _mouse(self, *actions):
        self.call("/actions", {"actions": [{"type": "pointer", "id": "mouse", "actions": actions}]})

    def _move(self, selector, x, y):
        return {"type": "pointerMove", "origin": self.find(selector), "x": x, "y": y}

    def point(self, selector, x=0, y=0):
        """Puts the mouse so many pixels from the element's middle."""
        self._mouse(self._move(selector, x, y))

    def drag(self, selector, x):
        """From the element's middle, so many pixels to the right."""
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        self._mouse(self._move(selector, 0, 0), down, self._move(selector, x, 0), up)

    def errors(self):
        """Those in the console since the last call."""
        return [entry["message"] for entry in self.call("/se/log", {"type": "browser"})]

    def screenshot(self):
        return base64.b64decode(self.call("/screenshot"))
