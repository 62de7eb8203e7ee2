"""browser.py VIEWS PAGE.html...: opens each page in Chromium, with no network.

VIEWS is a list such as wide,dark,narrow,print. For each, PAGE.VIEW.json gets what page_facts.js
finds. If PINTICK_SCREENSHOTS names a directory, pictures of the views are left there.
"""

import base64
import fcntl
import json
import os
import re
import subprocess
import sys
from pathlib import Path

# The window's width, the theme and the medium. A sheet of paper is printed from a dark desktop.
VIEWS = {
    "wide": (1200, "light", "screen"),
    "dark": (1200, "dark", "screen"),
    "narrow": (375, "light", "screen"),
    "print": (740, "dark", "print"),
}
FACTS = Path(__file__).with_name("page_facts.js").read_text()
SCREENSHOTS = os.environ.get("PINTICK_SCREENSHOTS")


class Browser:
    """Speaks the DevTools protocol, which Chromium reads on descriptor 3 and answers on 4."""

    def __init__(self):
        requests, answers = os.pipe(), os.pipe()
        ends = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (requests[0], answers[1])]
        flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--hide-scrollbars",
                 "--host-resolver-rules=MAP * ~NOTFOUND", "--remote-debugging-pipe"]
        flags += ["--no-sandbox"] if os.geteuid() == 0 else []
        start = f'exec chromium "$@" 3<&{ends[0]} 4>&{ends[1]}'
        self.process = subprocess.Popen(["bash", "-c", start, "-", *flags], pass_fds=ends)
        for end in (*ends, requests[0], answers[1]):
            os.close(end)
        self.requests = open(requests[1], "wb")
        self.answers = open(answers[0], "rb")
        self.unread = b""
        self.session = {}
        tab = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **tab)
        self.call("Page.enable")

    def send(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        self.requests.write(json.dumps(request).encode() + b"\0")
        self.requests.flush()

    def receive(self):
        while b"\0" not in self.unread:
            self.unread += self.answers.read1(1 << 20) or sys.exit("Chromium ended early")
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, until=None, **params):
        """The method's result, once the event `until` has come too."""
        self.send(method, **params)
        result = None
        while result is None or until:
            message = self.receive()
            if "error" in message or "exceptionDetails" in message.get("result", {}):
                sys.exit(f"{method}: {message}")
            result = message.get("result", result)
            until = None if message.get("method") == until else until
        return result

    def evaluate(self, script):
        return self.call("Runtime.evaluate", expression=script, returnByValue=True)["result"].get("value")

    def printed_pixels(self, name, backgrounds):
        pdf = self.call("Page.printToPDF", printBackground=backgrounds)
        Path(name).write_bytes(base64.b64decode(pdf["data"]))
        return subprocess.check_output(["pdftoppm", "-r", "60", "-aaVector", "no", name])

    def close(self):
        self.session = {}
        self.send("Browser.close")
        self.process.wait()


def colours_lost_in_print(browser, page, colours):
    """Those of which a print without backgrounds has less than one with them."""
    full = browser.printed_pixels(f"{page}.pdf", True)
    plain = browser.printed_pixels(f"{page}.pdf", False)
    for colour in colours:
        pixel = bytes(map(int, re.findall(r"\d+", colour)[:3]))
        if plain.count(pixel) <= 0.9 * full.count(pixel):
            yield f"{colour} is lost in print"


def look_at(browser, page, view):
    width, theme, medium = VIEWS[view]
    browser.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)
    browser.call("Emulation.setEmulatedMedia", media=medium,
                 features=[{"name": "prefers-color-scheme", "value": theme}])
    facts = browser.evaluate(FACTS)
    if view == "print":
        facts["faults"] += colours_lost_in_print(browser, page, facts["colours"])
    Path(f"{page}.{view}.json").write_text(json.dumps(facts))
    if not SCREENSHOTS:
        return
    picture = f"{SCREENSHOTS}/{Path(page).name}.{view}"
    if view == "print":
        subprocess.check_call(["pdftoppm", "-r", "80", "-png", "-l", "3", f"{page}.pdf", picture])
    else:
        height = browser.evaluate("scrollTo(0, 0), Math.min(document.documentElement.scrollHeight, 4000)")
        shot = browser.call("Page.captureScreenshot", captureBeyondViewport=True,
                            clip={"x": 0, "y": 0, "width": width, "height": height, "scale": 1})
        Path(f"{picture}.png").write_bytes(base64.b64decode(shot["data"]))


def main(views, *files):
    browser = Browser()
    try:
        for file in files:
            browser.call("Page.navigate", until="Page.loadEventFired", url=Path(file).resolve().as_uri())
            for view in views.split(","):
                look_at(browser, file[:-len(".html")], view)
    finally:
        browser.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
