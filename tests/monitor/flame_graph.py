"""flame_graph.py PAGE HOSTILE_NAME: operates the flame graph of flame_graph.sh's page in Chromium."""

import base64
import hashlib
import json
import re
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[1] / "report"))
from browser import Browser

RECORD_ERRORS = """
window.errors = [];
addEventListener('securitypolicyviolation', event => errors.push('violation of ' + event.violatedDirective));
addEventListener('error', event => errors.push(event.message));
"""
FRAMES = "[...document.querySelector('.flame').children]"


def expect_equal(description, actual, expected):
    if actual != expected:
        sys.exit(f"{description}: expected {expected!r}, got {actual!r}")


def check_script_hash(html):
    (script,) = re.findall(r"<script>(.*?)</script>", html, re.S)
    source = "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    if source not in html:
        sys.exit(f"set flame_script_source in tools/html/flame_graph.cpp to \"'{source}'\"")


def measure_frames(browser):
    """The name and the width in percent of each visible frame, sorted."""
    return sorted(map(tuple, browser.evaluate(f"""{FRAMES}.filter(frame => frame.offsetParent).map(frame => [
        frame.textContent,
        Math.round(100 * frame.getBoundingClientRect().width / frame.parentElement.clientWidth)])""")))


def click_element(browser, expression):
    x, y = browser.evaluate(f"""(element => {{
        element.scrollIntoView({{block: 'center', behavior: 'instant'}});
        const box = element.getBoundingClientRect();
        return [box.x + box.width / 2, box.y + box.height / 2];
    }})({expression})""")
    for event in ("mouseMoved", "mousePressed", "mouseReleased"):
        browser.call("Input.dispatchMouseEvent", type=event, x=x, y=y, clickCount=1,
                     button="none" if event == "mouseMoved" else "left")


def click_frame(browser, name):
    click_element(browser, f"{FRAMES}.find(frame => frame.textContent == {json.dumps(name)})")


def search_frames(browser, query):
    """Types `query` over the last one. Returns the marked names and the stated share."""
    search_box = "document.querySelector('.flame-tools input')"
    click_element(browser, search_box)
    browser.evaluate(f"{search_box}.select(), document.execCommand('delete')")
    if query:
        browser.call("Input.insertText", text=query)
    names = browser.evaluate(f"{FRAMES}.filter(frame => frame.matches('.match')).map(frame => frame.textContent)")
    return names, browser.evaluate("document.querySelector('.flame-tools output').value").split(" ")[0]


def check_page(browser, page, hostile_name):
    browser.call("Emulation.setDeviceMetricsOverride", width=1200, height=900, deviceScaleFactor=1, mobile=False)
    browser.call("Page.addScriptToEvaluateOnNewDocument", source=RECORD_ERRORS)
    browser.call("Page.navigate", until="Page.loadEventFired", url=page.as_uri())
    all_frames = sorted([("all stacks", 100), ("main", 100), ("prepare", 20), ("apply", 20), ("solve", 50),
                         ("apply", 40), ("apply", 10), (hostile_name, 30)])
    expect_equal("the initial frames", measure_frames(browser), all_frames)

    click_frame(browser, "solve")
    expect_equal("the frames zoomed to solve", measure_frames(browser),
                 sorted([("all stacks", 100), ("main", 100), ("solve", 100), ("apply", 80), ("apply", 20)]))
    click_frame(browser, "all stacks")
    expect_equal("the frames after zooming out", measure_frames(browser), all_frames)

    # The recursive call must not count twice.
    expect_equal("the search for APPL", search_frames(browser, "APPL"), (["apply"] * 3, "60.0%"))
    expect_equal("the search for an absent name", search_frames(browser, "absent"), ([], "0.0%"))
    expect_equal("the search for markup", search_frames(browser, "<img"), ([hostile_name], "30.0%"))
    expect_equal("the empty search", search_frames(browser, ""), ([], ""))

    click_frame(browser, hostile_name)
    detail = browser.evaluate("document.querySelector('.flame-detail').textContent")
    expect_equal("the start of the detail line", detail[:len(hostile_name)], hostile_name)
    expect_equal("the count of injected elements",
                 browser.evaluate("document.querySelectorAll('img, [onerror], [onclick]').length"), 0)
    expect_equal("the count of scripts", browser.evaluate("document.scripts.length"), 1)
    expect_equal("the errors", browser.evaluate("errors"), [])


def main(file, hostile_name):
    page = Path(file).resolve()
    check_script_hash(page.read_text())
    browser = Browser()
    try:
        check_page(browser, page, hostile_name)
    finally:
        browser.close()


main(*sys.argv[1:])
