import gzip
from base64 import b64decode

import pytest

from fewgenes.evaluation.scores import Interval, Metrics, Summary, Unseen
from fewgenes.phrases import gene_name
from fewgenes.report.headline import elsewhere, shortfall, verdict
from fewgenes.report.page import LARGEST_PLAIN_TABLE, _download
from fewgenes.report.style import short


def scoring(estimate, auc):
    metrics = Metrics.model_construct(balanced_accuracy=Interval(estimate, estimate - 0.1, estimate + 0.1), auc=auc)
    return Unseen.model_construct(metrics=metrics)


def summary_with(**validation):
    keys = {"genes": ["a", "b"], "classes": dict.fromkeys("xy"), "evidence": "clear", "other_site": None}
    return Summary.model_construct(balanced_accuracy=Interval(0.93, 0.8, 0.98), auc=0.97, validation=validation, **keys)


def test_other_cohorts_lead_and_a_shortfall_says_what_to_do():
    summary = summary_with(good=scoring(0.9, 0.95), shifted=scoring(0.66, 0.95), lost=scoring(0.54, 0.55))
    assert elsewhere(summary).estimate == pytest.approx(0.7) and elsewhere(summary_with()) is None
    good, shifted, lost = (shortfall(summary, it) for it in summary.validation.values())
    assert not good and "by 27 points" in shifted and "bridge" in shifted and "bridge" not in lost
    assert verdict(summary).endswith("fell short in shifted, lost.")


def test_a_name_is_cut_between_words():
    assert short("diffuse large B-cell lymphoma, germinal centre type") == "diffuse large B-cell … type"
    assert short("embryonal rhabdomyosarcoma", 20) == "embryonal\nrhabdomyosarcoma"


def test_a_large_table_is_still_in_the_page():
    table = b"1\t2\n" * LARGEST_PLAIN_TABLE
    file = _download("x", table)
    assert file["name"] == "x.tsv.gz" and gzip.decompress(b64decode(file["address"].partition(",")[2])) == table


def test_a_gene_goes_by_its_symbol_and_by_no_other_word():
    names = [gene_name("g1", text) for text in ("HLA-DMA", "C10orf99", "ESTs", "recoverin", "Fc fragment", "")]
    assert names == ["HLA-DMA", "C10orf99", "g1", "g1", "g1", "g1"]
