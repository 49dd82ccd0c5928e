"""The explorer, on a real server: its API over HTTP, and its pages in a browser."""

import csv
import io
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from helpers import heed_ctrl_c, treebank

import ri

# Markup, a spreadsheet's formula, and scripts of other directions and widths, in place of some planted words.
ODD_WORDS = {"sea0": "<script>alert(1)</script>", "sea4": "=1+1", "sea5": "море", "sea6": "بحر", "sea7": "海洋"}
SERVER_URL = re.compile(r"http://127\.0\.0\.1:\d+")
PHONE_SCREEN = {"width": 375, "height": 700}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("explorer")


@pytest.fixture(scope="module")
def odd_space(planted, folder):
    """The space of text.txt, which has the odd words."""
    lines = [" ".join(ODD_WORDS.get(word, word) for word in document) for document in planted]
    (folder / "text.txt").write_text("\n".join(lines))
    return ri.build(ri.Corpus(folder / "text.txt", tokenizer="whitespace"))


@pytest.fixture(scope="module")
def server_url(planted, odd_space, folder):
    """The address of `ri explore` with three models: the odd space, one with tags, and one without counts."""
    ri.save(odd_space, folder / "odd.ri")
    tagged_text = ri.Corpus(treebank(folder / "a.conllu", planted), pos=True)
    ri.save(ri.build(tagged_text), folder / "tagged.ri")
    ri.export(ri.build(planted, ri.SVD(dim=10)), folder / "plain.vec")

    models = [folder / name for name in ("odd.ri", "tagged.ri", "plain.vec")]
    options = ["--corpus", folder / "text.txt", "--port", "0", "--no-browser"]
    command = [sys.executable, "-m", "ri", "explore", *models, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c, text=True) as server:
        try:
            yield read_url(server)
        finally:
            server.send_signal(signal.SIGINT)
        _, errors = server.communicate(timeout=20)
        assert "Traceback" not in errors


def read_url(server):
    """Wait for a starting server to say where it listens."""
    for line in server.stderr:
        if match := SERVER_URL.search(line):
            return match[0]
    pytest.fail("the server ended without giving its address")


def test_the_demo_opens_in_the_explorer():
    command = [sys.executable, "-m", "ri", "demo", "--explore", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        try:
            response = httpx2.get(f"{read_url(server)}/api/neighbors?word=median", timeout=60, trust_env=False)
        finally:
            server.kill()
    assert response.status_code == 200
    assert "cosine" in response.text


@pytest.fixture(scope="module")
def api(server_url):
    with httpx2.Client(base_url=server_url, timeout=60, trust_env=False) as client:
        yield client


def get_rows(api, path):
    return api.get(path).json()["rows"]


def test_neighbors_are_the_librarys(api, odd_space):
    rows = get_rows(api, "/api/neighbors?word=SEA1&k=5")
    assert [(row["word"], row["cosine"]) for row in rows] == odd_space.neighbors("sea1", 5)
    assert rows[0]["count"] == odd_space.count(rows[0]["word"])


def test_the_chance_level_is_the_librarys(api, odd_space):
    level = ri.geometry.chance_level(odd_space, "sea1")
    neighbors = api.get("/api/neighbors?word=SEA1&k=5").json()
    assert neighbors["chance"] == level
    assert api.get("/api/chance?word=sea1").json()["chance"] == level
    assert level < neighbors["rows"][4]["cosine"]


def test_an_explanation_ends_with_the_cosine(api, odd_space):
    rows = get_rows(api, "/api/explain?a=sea1&b=sea2")
    assert rows[-1]["share"] == odd_space.similarity("sea1", "sea2")


def test_neighbors_can_be_filtered(api):
    frequent = get_rows(api, "/api/neighbors?word=sea1&min_count=250")
    assert min(row["count"] for row in frequent) >= 250
    assert get_rows(api, "/api/neighbors?word=sea1_X&model=tagged.ri&pos=VERB") == []


def test_a_prefix_is_completed_whatever_its_case(api):
    assert api.get("/api/complete?prefix=Мо").json() == {"words": ["море"]}


def test_the_geometry_is_the_librarys(api, odd_space):
    assert api.get("/api/geometry").json()["median"] == ri.geometry.angles(odd_space).median


def test_a_line_names_its_file_without_the_folder(api):
    assert get_rows(api, "/api/lines?word=sea1&near=sea2")[0]["file"] == "text.txt"


def test_a_word_is_no_formula_in_csv(api):
    text = api.get("/api/neighbors?word=sea1&format=csv").content.decode("utf-8-sig")
    words = {row["word"] for row in csv.DictReader(io.StringIO(text))}
    assert {"'=1+1", "море"} < words


def test_a_csv_without_rows_has_its_header(api):
    assert api.get("/api/lines?word=absent&format=csv").content == b'\xef\xbb\xbf"file","line","text"\n'
    assert '"word","cosine","angle","count"' in api.get("/api/neighbors?word=sea1&max_count=1&format=csv").text


def test_an_unknown_word_gets_suggestions(api):
    assert api.get("/api/word?word=musik1").json()["suggestions"][0] == "music1"


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("/api/neighbors?word=sea1&k=100000", "k: .*500"),
        pytest.param("/api/map?" + "word=a&" * 501, "word: .*500", id="501 words"),
        ("/api/contexts?word=sea1&model=plain.vec", "needs counts"),
        ("/api/word?word=a&model=other", "no model 'other'"),
        ("/api/calculate", "cancel out"),
    ],
)
def test_a_bad_request_is_told_why(api, path, message):
    response = api.get(path)
    assert response.status_code == 400
    assert re.search(message, response.json()["error"])


def test_other_hosts_files_and_methods_are_refused(api):
    assert api.get("/", headers={"Host": "rebound.example"}).status_code == 400
    assert api.get("/static/%2e%2e/server.py").status_code == 404
    assert api.post("/api/models").status_code == 405


def test_twenty_clients_at_once(api):
    slow_paths = [
        "/api/chain?a=law1&b=law2",
        "/api/geometry?format=html&model=plain.vec",
        "/api/map?word=law1&format=svg",
    ]
    paths = slow_paths * 2
    for visit in range(25):
        for route in ("word", "neighbors", "filaments", "contexts"):
            paths.append(f"/api/{route}?word=law{visit % 12}")
    with ThreadPoolExecutor(20) as pool:
        statuses = {response.status_code for response in pool.map(api.get, paths)}
    assert statuses == {200}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("needs Chromium, such as Debian's chromium package")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, server_url):
    """A phone's screen. No script may fail, no dialog open, and nothing load from elsewhere."""
    faults = []

    def check_request(request):
        if not request.url.startswith(server_url):
            faults.append(request.url)

    page = browser.new_page(base_url=server_url, viewport=PHONE_SCREEN)
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", check_request)
    yield page
    page.close()
    assert not faults


def wait_until_loaded(page):
    """Wait for every panel to be filled, and check that the page still fits the screen."""
    page.wait_for_selector("main[data-ready]:not(:has([aria-busy]))", timeout=60_000)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_SCREEN["width"]


def test_a_word_can_be_found_and_followed_by_keyboard(page):
    page.goto("/")
    wait_until_loaded(page)
    page.keyboard.type("sea")
    page.wait_for_selector("datalist option[value=sea1]", state="attached")
    page.keyboard.type("1\n")
    page.wait_for_url(re.compile("word=sea1"))
    wait_until_loaded(page)
    text = page.inner_text("main")
    for expected in [*ODD_WORDS.values(), "chance level", "local dimension", "Typical contexts"]:
        assert expected in text

    page.locator(".tree a", has_text="海洋").press("Enter")
    page.wait_for_selector("h1:has-text('海洋')")
    page.go_back()
    page.locator(".tree a", has_text="<script>").click()
    page.wait_for_selector("h1:has-text('<script>')")


@pytest.mark.parametrize(
    ("path", "expected_texts"),
    [
        ("/pair?a=sea1&b=%3D1%2B1", ["Cosine 0.", "(cosine)", "Chain of neighbours", "text.txt"]),
        ("/calculator?sum=law1+-+sea1+%2B+sea2", ["law"]),
        ("/map?words=sea1&k=11", list(ODD_WORDS.values())),
        ("/map?words=sea1,law1,sky1&method=pca", ["law1", "sky1"]),
        ("/compare?word=law1", ["odd.ri", "plain.vec", "Did you mean", "law1_X"]),
        ("/word?word=law1_X&model=tagged.ri", ["Part of speech", "law2_X"]),
        ("/word?word=law1&model=plain.vec", ["Filaments"]),
        ("/word?word=musik1", ["Did you mean", "music1"]),
    ],
)
def test_a_view_shows_what_its_url_asks_for(page, path, expected_texts):
    page.goto(path)
    wait_until_loaded(page)
    text = page.inner_text("main")
    for expected in expected_texts:
        assert expected in text


def test_the_geometry_view_shows_the_report(page):
    page.goto("/geometry")
    wait_until_loaded(page)
    captions = page.frame_locator("iframe").locator("figcaption")
    assert "Figure 2" in captions.nth(1).inner_text()
