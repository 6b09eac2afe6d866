"""The review page, in a headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from test_reports import KIDNEY
from test_writers import claim

from bioie_spacy import api
from bioie_spacy.review.page import MOST_RECORDS

CHROMIUM = next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on the PATH")
HOSTILE = "😀</script><script>document.title='run'</script><img src=x>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, nlp, tmp_path):
    conflict = "Colon, resection: adenocarcinoma, pT3 pN0. Lymph nodes: 2/12 positive."
    reports = [api.Record(id="kidney", text=KIDNEY), api.Record(id="colon", text=conflict)]
    abstracts = [claim(HOSTILE, HOSTILE, None, meta={HOSTILE: HOSTILE}), claim("2", score=0.4)]
    api.write([*abstracts, *api.extract(nlp, reports)], tmp_path / "page.html")
    page, troubles = browser.new_page(), []
    page.on("pageerror", troubles.append)
    page.on("request", lambda request: request.is_navigation_request() or troubles.append(request))
    page.goto((tmp_path / "page.html").as_uri())
    yield page
    assert troubles == [] and page.title() == "en_bioie review"


def test_a_relation_lights_its_evidence_and_text_stays_text(page):
    expect(page.locator("#text")).to_have_text(f"{HOSTILE} inhibits COX-1.")
    page.click(".result")
    expect(page.locator(".argument")).to_have_text([HOSTILE, "COX-1"])
    assert page.locator("img").count() == 0


def test_a_field_lights_its_evidence_and_is_marked(page):
    page.click("nav >> text=kidney")
    page.click("text=Size (mm)")
    assert "6.2 x 4.0 cm" in "".join(page.locator(".lit").all_text_contents())
    expect(page.locator(".badge.inferred")).to_have_count(2)
    page.check("#review")
    page.click("nav >> text=colon")
    expect(page.locator(".badge.conflict").first).to_be_visible()


def test_search_filters_and_graph(page):
    listed = page.locator("nav b")
    page.fill("#search", "FUHRMAN grade")
    expect(listed).to_have_text(["kidney"])
    page.fill("#search", "")
    page.select_option("#kind", "INHIBITOR")
    page.fill("#score", "0.5")
    expect(listed).to_have_text([HOSTILE])
    page.fill("#score", "0")
    page.click("#show-graph")
    page.click("svg text >> text=Aspirin")
    expect(listed).to_have_text(["2"])


def test_the_view_for_jupyter(browser, nlp):
    page = browser.new_page()
    page.set_content(api.show(nlp(KIDNEY))._repr_html_())
    expect(page.frame_locator("iframe").locator("#results")).to_contain_text("KIRC")


def test_too_many_documents_are_refused():
    with pytest.raises(api.InputError, match="at most"):
        api.show([api.Record(id=1, text="")] * (MOST_RECORDS + 1))
