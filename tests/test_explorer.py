import csv
import io
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from helpers import heed_ctrl_c, treebank

import ri

ODD = {"sea0": "<script>alert(1)</script>", "sea4": "=1+1", "sea5": "море", "sea6": "بحر", "sea7": "海洋"}


@pytest.fixture(scope="module")
def served(planted, tmp_path_factory):
    """The address of a real `ri explore`, and its first model."""
    folder = tmp_path_factory.mktemp("explorer")
    (folder / "text.txt").write_text("\n".join(" ".join(ODD.get(w, w) for w in document) for document in planted))
    space = ri.build(ri.Corpus(folder / "text.txt", tokenizer="whitespace"))
    ri.save(space, folder / "odd.ri")
    ri.save(ri.build(ri.Corpus(treebank(folder / "a.conllu", planted), pos=True)), folder / "tagged.ri")
    ri.export(ri.build(planted, ri.SVD(dim=10)), folder / "plain.vec")
    command = ["explore", "odd.ri", "tagged.ri", "plain.vec", "--corpus", "text.txt", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        [sys.executable, "-m", "ri", *command], cwd=folder, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c, text=True
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0], space
        finally:
            server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.communicate(timeout=20)[1]


def test_the_demo_opens_in_the_explorer():
    command = [sys.executable, "-m", "ri", "demo", "--explore", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://[\d.:]+", line)))
            found = httpx.get(f"{address}/api/neighbors", params={"word": "median"}, timeout=60, trust_env=False)
        finally:
            server.kill()
    assert found.status_code == 200 and "cosine" in found.text


@pytest.fixture(scope="module")
def api(served):
    with httpx.Client(base_url=served[0], timeout=60, trust_env=False) as client:
        yield client


def test_the_api_gives_the_librarys_numbers(api, served):
    space, found = served[1], api.get("/api/neighbors?word=SEA1&k=5").json()
    assert [(row["word"], row["cosine"]) for row in found["rows"]] == space.neighbors("sea1", 5)
    assert (
        found["rows"][0]["count"] == space.count(found["rows"][0]["word"])
        and found["chance"] < found["rows"][4]["cosine"]
    )
    assert (
        found["chance"] == api.get("/api/chance?word=sea1").json()["chance"] == ri.geometry.chance_level(space, "sea1")
    )
    assert api.get("/api/explain?a=sea1&b=sea2").json()["rows"][-1]["share"] == space.similarity("sea1", "sea2")
    assert min(row["count"] for row in api.get("/api/neighbors?word=sea1&min_count=250").json()["rows"]) >= 250
    assert api.get("/api/neighbors?word=sea1_X&model=tagged.ri&pos=VERB").json()["rows"] == []
    assert api.get("/api/complete?prefix=Мо").json() == {"words": ["море"]}
    assert api.get("/api/geometry").json()["median"] == ri.geometry.angles(space).median
    assert api.get("/api/lines?word=sea1&near=sea2").json()["rows"][0]["file"] == "text.txt"


def test_a_word_is_no_formula_in_csv(api):
    text = api.get("/api/neighbors?word=sea1&format=csv").content.decode("utf-8-sig")
    assert {"'=1+1", "море"} < {row["word"] for row in csv.DictReader(io.StringIO(text))}


def test_refusals(api):
    assert api.get("/api/word?word=musik1").json()["suggestions"][0] == "music1"
    for path, message in [
        ("/api/neighbors?word=sea1&k=100000", "k: .*500"),
        ("/api/map?" + "word=a&" * 501, "word: .*500"),
        ("/api/contexts?word=sea1&model=plain.vec", "needs counts"),
        ("/api/word?word=a&model=other", "no model 'other'"),
        ("/api/calculate", "cancel out"),
    ]:
        response = api.get(path)
        assert response.status_code == 400 and re.search(message, response.json()["error"])
    assert api.get("/", headers={"Host": "rebound.example"}).status_code == 400
    assert api.get("/static/%2e%2e/server.py").status_code == 404
    assert api.post("/api/models").status_code == 405


def test_twenty_clients_at_once(api):
    paths = [
        f"/api/{name}?word=law{i % 12}" for i in range(25) for name in ("word", "neighbors", "filaments", "contexts")
    ]
    paths += [
        "/api/map?word=law1&format=svg",
        "/api/geometry?format=html&model=plain.vec",
        "/api/chain?a=law1&b=law2",
    ] * 2
    with ThreadPoolExecutor(20) as pool:
        assert {response.status_code for response in pool.map(api.get, paths[::-1])} == {200}


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium, such as Debian's chromium package")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser, served):
    """A phone's screen. No script may fail, no dialog open, and nothing load from elsewhere."""
    page, faults = browser.new_page(base_url=served[0], viewport={"width": 375, "height": 700}), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.url.startswith(served[0]) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


def settled(page, path=None):
    if path:
        page.goto(path)
    page.wait_for_selector("main[data-ready]:not(:has([aria-busy]))", timeout=60_000)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    return page.inner_text("main")


def test_a_word_by_keyboard(page):
    settled(page, "/")
    page.keyboard.type("sea")
    page.wait_for_selector("datalist option[value=sea1]", state="attached")
    page.keyboard.type("1\n")
    page.wait_for_url(re.compile("word=sea1"))
    text = settled(page)
    assert all(word in text for word in [*ODD.values(), "chance level", "local dimension", "Typical contexts"])
    page.locator(".tree a", has_text="海洋").press("Enter")
    page.wait_for_selector("h1:has-text('海洋')")
    page.go_back()
    page.locator(".tree a", has_text="<script>").click()
    page.wait_for_selector("h1:has-text('<script>')")


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/pair?a=sea1&b=%3D1%2B1", ["Cosine 0.", "(cosine)", "Chain of neighbours", "text.txt"]),
        ("/calculator?sum=law1+-+sea1+%2B+sea2", ["law"]),
        ("/map?words=sea1&k=11", list(ODD.values())),
        ("/map?words=sea1,law1,sky1&method=pca", ["law1", "sky1"]),
        ("/compare?word=law1", ["odd.ri", "plain.vec", "Did you mean", "law1_X"]),
        ("/word?word=law1_X&model=tagged.ri", ["Part of speech", "law2_X"]),
        ("/word?word=law1&model=plain.vec", ["Filaments"]),
        ("/word?word=musik1", ["Did you mean", "music1"]),
    ],
)
def test_views(page, path, expected):
    text = settled(page, path)
    assert all(part in text for part in expected), text


def test_the_geometry_view(page):
    settled(page, "/geometry")
    assert "Figure 2" in page.frame_locator("iframe").locator("figcaption").nth(1).inner_text()
