"""The page, the API reference and the report in real Chromium.

CALLTHEME names the binary, and `chromium` must be on the path.
"""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import Browser, Page, expect, sync_playwright

BINARY = os.environ["CALLTHEME"]
HTML = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=30_000)


@contextmanager
def serving(*arguments: str) -> Iterator[str]:
    command = [BINARY, "serve", "--listen", "127.0.0.1:0", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr
            yield re.findall(r"http://\S+", server.stderr.readline())[0]
        finally:
            server.kill()


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def url() -> Iterator[str]:
    with serving() as address:
        yield address


@pytest.fixture
def page(browser: Browser, url: str) -> Iterator[Page]:
    """Fails the test on a script error, a dialog, a breach of policy or an outside request."""
    tab = browser.new_page()
    faults: list[str] = []
    own = ("http://127.0.0.1:", "data:", "file:", "blob:")
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on("dialog", lambda dialog: faults.append(dialog.message))
    tab.on("console", lambda line: faults.append(line.text) if "Policy" in line.text else None)
    tab.on("request", lambda ask: None if ask.url.startswith(own) else faults.append(ask.url))
    response = tab.goto(url)
    assert response and "default-src 'none'" in response.headers["content-security-policy"]
    yield tab
    tab.close()
    assert faults == []


def submit(page: Page, text: str) -> None:
    page.fill("#text", text)
    page.click("#submit")


def drop(page: Page, name: str, content: str) -> None:
    script = """([name, content]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([content], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }"""
    page.evaluate(script, [name, content])


def test_a_sample_by_keyboard(page: Page) -> None:
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#theme")).to_have_text("lost_and_found")
    expect(page.locator("#views li").first).to_contain_text("+")
    expect(page.locator("#timeline svg")).to_have_count(2)


def test_a_dropped_vendor_file_with_html_in_its_name(page: Page) -> None:
    drop(page, HTML, Path("tests/fixtures/transcripts/deepgram.channels.json").read_text())
    expect(page.locator("#facts")).to_contain_text("deepgram")
    expect(page.locator("#transcript li")).to_have_count(3)
    expect(page.locator("#file-name")).to_have_text(HTML)


def test_an_error_and_an_abstention_are_put_in_words(page: Page) -> None:
    submit(page, '{"turns": 5}')
    expect(page.locator("#theme")).to_have_text("That could not be read")
    expect(page.locator("#reason")).to_contain_text("turns")
    page.click("text=Another language")
    expect(page.locator("#theme")).to_have_text("These words are unfamiliar")


def test_highlights_land_after_an_emoji_and_curl_is_quoted(page: Page) -> None:
    text = "@x 😀👩‍🔬 I've lost my wallet, $(echo) I think"
    submit(page, text)
    expect(page.locator("#transcript .said")).to_have_text(text)
    assert "lost" in page.locator("#transcript mark").all_text_contents()
    command = page.locator("#curl").text_content() or ""
    answer = json.loads(subprocess.run(["sh", "-c", command], capture_output=True).stdout)
    assert (answer["theme"], answer["input"]["words"]) == ("lost_and_found", 9)


def test_html_stays_text_on_the_page_and_in_the_report(page: Page, tmp_path: Path) -> None:
    def call(theme: str, text: str) -> str:
        turns = [{"speaker": HTML, "text": f"{text} {HTML}"}]
        return json.dumps({"id": HTML, "theme": theme, "turns": turns}) + "\n"

    names = ("calls.jsonl", "wrong.jsonl", f"{HTML}.bin", "report.html")
    calls, wrong, model, report = (tmp_path / name for name in names)
    calls.write_text("".join(call(HTML, f"lost bag {n}") + call("b", f"a fare {n}") for n in "pqr"))
    wrong.write_text(call("b", "lost bag zqmarker") + call(HTML, "a fare"))
    subprocess.run([BINARY, "train", calls, "-o", model], check=True)
    with serving("--models", str(model)) as address:
        page.goto(address)
        submit(page, call(HTML, "lost bag"))
        expect(page.locator("#theme")).to_have_text(HTML)
        expect(page.locator("#transcript li")).to_have_text(f"{HTML}lost bag {HTML}")
        expect(page.locator("img")).to_have_count(0)

    for flags in ([], ["--report-transcripts"]):
        command = [BINARY, "evaluate", "-m", str(model), str(wrong), "--report", str(report)]
        subprocess.run(command + flags, check=True)
        page.goto(report.as_uri())
        expect(page.locator("h1")).to_contain_text(HTML)
        expect(page.locator(".matrix rect.wrong")).to_have_count(2)
        expect(page.locator("img")).to_have_count(0)
        assert ("zqmarker" in report.read_text()) == bool(flags)


def test_it_asks_for_the_key(page: Page) -> None:
    with serving("--api-key", "sesame") as address:
        page.goto(address)
        page.fill("#key", "sesame")
        page.click("text=Lost bag")
        expect(page.locator("#theme")).to_have_text("lost_and_found")
        assert "sesame" not in (page.locator("#curl").text_content() or "")


def test_a_two_hour_call_is_shown_whole(page: Page) -> None:
    text = "I left my bag on the bus this morning"
    turns = [{"speaker": "AB"[n % 2], "text": text, "start": 3 * n} for n in range(2400)]
    drop(page, "long.json", json.dumps({"turns": turns}))
    expect(page.locator("#transcript li")).to_have_count(2400)
    expect(page.locator(".axis")).to_contain_text("1:59:59")


@pytest.mark.parametrize("path", ["/v1/classify", "/v1/projections", "/v2/models/{name}/infer"])
def test_the_examples_in_the_reference_run(page: Page, url: str, path: str) -> None:
    page.goto(f"{url}/docs")
    page.click(f'.opblock-summary-path[data-path="{path}"]')
    page.click("text=Try it out")
    page.click("button.execute")
    expect(page.locator(".live-responses-table tbody .response-col_status")).to_have_text("200")
