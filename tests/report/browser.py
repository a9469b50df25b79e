"""Headless Chromium, driven through its DevTools pipe. Any error on a page fails the test."""

import base64
import json
import os
import select
import shutil
import subprocess
import tempfile
import time
import unittest

PATIENCE = 120  # Seconds. WebGL runs in software here.
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--enable-unsafe-swiftshader",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--remote-debugging-pipe",
]


class Browser:
    def __enter__(self):
        if not (chromium := shutil.which("chromium")):
            is_ci = os.environ.get("CI") == "true"
            raise (AssertionError if is_ci else unittest.SkipTest)("there is no chromium")
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        flags = [*FLAGS, f"--user-data-dir={self.profile.name}"]
        flags += ["--no-sandbox"] * (os.geteuid() == 0)  # It does not start as root otherwise.
        # It reads commands from descriptor 3, and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", chromium, *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread, self.calls, self.session, self.errors = b"", 0, {}, []
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        self.call("Runtime.enable")
        self.call("Log.enable")
        return self

    def __exit__(self, kind, *_):
        try:
            if kind is None:
                self.evaluate("new Promise(resolve => setTimeout(resolve, 100))")
        finally:
            self.process.terminate()
            self.process.communicate()
            self.profile.cleanup()
        assert not self.errors, self.errors

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], "Chromium hangs"
            part = self.process.stdout.read(1 << 20)
            assert part, "Chromium has ended"
            self.unread += part
        message, _, self.unread = self.unread.partition(b"\0")
        return json.loads(message)

    def call(self, method, **parameters):
        self.calls += 1
        command = {"id": self.calls, "method": method, "params": parameters} | self.session
        self.process.stdin.write(json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.calls:
            match message:
                case (
                    {"method": "Runtime.exceptionThrown"}  # A rejected promise too.
                    | {"method": "Runtime.consoleAPICalled", "params": {"type": "error"}}
                    | {"method": "Log.entryAdded", "params": {"entry": {"level": "error"}}}
                ):
                    self.errors.append(message["params"])
        assert "error" not in message, message
        return message["result"]

    def evaluate(self, script):
        reply = self.call(
            "Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True
        )
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def wait_for(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not self.evaluate(f"Boolean({condition})"):
            assert not self.errors, self.errors
            assert time.monotonic() < deadline, f"never true: {condition}"
            time.sleep(0.05)

    def open(self, file, width=1280, height=900):
        self.call(
            "Emulation.setDeviceMetricsOverride",
            width=width,
            height=height,
            deviceScaleFactor=1,
            mobile=False,
        )
        self.evaluate("delete document.body.dataset.drawn")
        self.call("Page.navigate", url=file.as_uri())
        self.wait_for("document.body?.dataset.drawn")

    def count(self, selector):
        return self.evaluate(f"document.querySelectorAll({selector!r}).length")

    def text(self, selector):
        return self.evaluate(f"document.querySelector({selector!r}).innerText")

    def click(self, selector):
        """With the mouse, so that it fails on a control that something covers."""
        point = self.evaluate(f"""{{
            const element = document.querySelector({selector!r});
            element.scrollIntoView({{block: "center"}});
            const box = element.getClientRects()[0];
            ({{x: box.x + box.width / 2, y: box.y + box.height / 2}})
        }}""")
        for event in ("mousePressed", "mouseReleased"):
            self.call("Input.dispatchMouseEvent", type=event, button="left", clickCount=1, **point)

    def unlabelled(self, figures="document.querySelectorAll('figure')"):
        """The titles of those that lack an axis's label."""
        return self.evaluate(f"""[...{figures}].filter(figure => figure._fullLayout.scene
            ? !["x", "y", "z"].every(axis => figure.layout.scene[axis + "axis"].title.text)
            : !(figure.querySelector(".xtitle") && figure.querySelector(".ytitle"))
        ).map(figure => figure.layout.title.text)""")

    def screenshot(self, file, **clip):
        options = {"clip": clip | {"scale": 1}} if clip else {}
        file.write_bytes(base64.b64decode(self.call("Page.captureScreenshot", **options)["data"]))
