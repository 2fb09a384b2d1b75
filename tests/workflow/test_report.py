import re
import shutil
import zipfile
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from fewgenes.files import read_json
from fewgenes.methods import METHODS
from support import QUICK, as_cohort, classes_apart, run, write_cohort, write_config


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not on PATH")
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


def opened(browser, path):
    """The page at phone width, having checked that it loads cleanly and from itself alone."""
    page, trouble = browser.new_page(viewport={"width": 360, "height": 740}), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(error))
    page.on(
        "request",
        lambda request: request.url.startswith(("data:", path.as_uri())) or trouble.append(request.url),
    )
    page.goto(path.as_uri())
    assert trouble == []
    assert page.evaluate("document.images.length > 5 && [...document.images].every(image => image.naturalWidth)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    return page


def test_the_pages_numbers_are_the_summarys(browser, project):
    page, summary = (
        opened(browser, project / "results/d/report.html"),
        read_json(project / "results/d/summary.json"),
    )

    def shown(key):
        return float(re.match(r"[\d.]+", page.text_content(f'[data-summary="{key}"]'))[0])

    for key, value in summary["balanced_accuracy"].items():
        assert shown(f"balanced_accuracy.{key}") == round(100 * value, 1)
    assert (shown("genes"), shown("permutation_p")) == (len(summary["genes"]), summary["permutation_p"])
    assert shown("stability") == round(summary["stability"], 2)


def test_awkward_names_stay_text_on_the_page(browser, project, awkward):
    page = opened(browser, project / "results/d/report.html")
    assert all(name in page.inner_text("header") for name in awkward)
    assert page.locator("b", has_text=re.compile("^x$")).count() == 0
    assert "=1+1" in page.inner_text("#samples ~ .scroll")  # The mislabelled sample.


def test_awkward_names_stay_text_in_figures_and_tables(project, awkward):
    for name in ("expression", "heat_map", "confusion", "roc", "loadings"):
        text = "".join(ElementTree.parse(project / f"results/d/figures/{name}.svg").getroot().itertext())
        assert all(name in text for name in awkward)
    for table in (project / "results").rglob("*.tsv"):
        assert not re.search(r'(^|\t)"?=', table.read_text(), re.M), table


def test_noise_is_not_presented_as_a_finding(browser, tmp_path):
    dataset = write_cohort(tmp_path, as_cohort(*classes_apart(30, 500, 2, shift=0)))
    write_config(tmp_path, {"datasets": {"d": dataset}, "compare": [], "permutation": {"count": 19}, **QUICK})
    done = run("fewgenes", "run", "--cores", 2, cwd=tmp_path)
    page = opened(browser, tmp_path / "results/d/report.html")
    assert "No signal" in page.inner_text("h1") and "No signal" in done.stderr
    assert not set(read_json(tmp_path / "results/d/summary.json")["genes"]) & set(page.inner_text("main").split())


@pytest.mark.parametrize("primary", ["dense", "majority"])
def test_a_model_of_all_genes_or_of_none_gets_a_page_too(browser, tmp_path, primary):
    dataset = write_cohort(tmp_path, as_cohort(*classes_apart(30, 1200, 2, shift=30)))
    write_config(tmp_path, {"datasets": {"d": dataset}, "primary": primary, "compare": [], "permutation": {"count": 0}})
    run("fewgenes", "run", "--cores", 2, cwd=tmp_path)
    summary = read_json(tmp_path / "results/d/summary.json")
    assert (len(summary["genes"]), summary["permutation_p"]) == ({"dense": 1200, "majority": 0}[primary], None)
    assert METHODS[primary].title in opened(browser, tmp_path / "results/d/report.html").inner_text("blockquote")


def test_snakemakes_report_has_every_figure_with_its_caption_and_category(project, tmp_path):
    run("snakemake", "--report", tmp_path / "report.zip", cwd=project)
    with zipfile.ZipFile(tmp_path / "report.zip") as archive:
        names, page = archive.namelist(), archive.read("report/report.html").decode()
    figures = sorted((project / "results/d/figures").glob("*.png"))
    assert len(figures) == 13
    for figure in figures:
        assert any(name.endswith(f"/{figure.name}") for name in names)
        assert " ".join((project / f"workflow/report/{figure.stem}.rst").read_text().split()[:3]) in page
    assert '"Accuracy": {"d": ["results/d/figures/' in page


def test_a_panel_of_no_genes_gets_a_report_with_every_method(tmp_path):
    x, y = classes_apart(20, 30, 2)
    dataset = write_cohort(tmp_path, as_cohort(0 * x + 1.5, y))
    write_config(tmp_path, {"datasets": {"d": dataset}, "evaluation": {"repeats": 1}, "permutation": {"count": 2}})
    assert "No signal" in run("fewgenes", "run", "--cores", 2, cwd=tmp_path).stderr
    assert read_json(tmp_path / "results/d/summary.json")["genes"] == []
