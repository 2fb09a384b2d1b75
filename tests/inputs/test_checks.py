"""The mistakes that cohorts come with, and what becomes of each."""

import numpy as np
import pytest
from saved_forms import Toy, write

from fewgenes.errors import InputError
from fewgenes.inputs.dataset import inspect_dataset, load_dataset, load_samples
from fewgenes.inputs.duplicates import near_duplicates
from fewgenes.inputs.scale import detect_scale


@pytest.fixture
def toy():
    return Toy.random(12, 200)


def alerts(spec):
    return " ".join(load_dataset(spec)[1].findings.alerts)


def test_a_clean_cohort_has_no_warning(toy, tmp_path):
    content = load_dataset(toy.save(tmp_path))[1].as_dict()
    expected = {"samples": 12, "genes": 200, "missing": 0, "classes": {"A": 6, "B": 6}, "scale": "log"}
    assert content == content | expected | {"warnings": [], "alerts": [], "batch_table": None}


def test_the_sheet_is_joined_by_name_and_the_unmatched_are_listed(toy, tmp_path):
    spec, (header, *rows) = toy.save(tmp_path), toy.sheet()
    write(tmp_path / "samples.tsv", [header, ["S99", "A"], *rows[:0:-1]])
    cohort, check = load_dataset(spec)
    assert (cohort.samples.tolist(), cohort.labels.tolist()) == (toy.samples[1:], toy.labels[1:])
    assert "not in the sample sheet: S0." in check.as_text()
    assert "not in the matrix: S99." in check.as_text()


def test_repeated_ids_in_the_sheet_are_refused(toy, tmp_path):
    with pytest.raises(InputError, match="sample ids are repeated: S1"):
        load_dataset(toy.save(tmp_path, sample=["S1", *toy.samples[1:]]))


def test_rs_spelling_is_matched_only_one_to_one(toy, tmp_path):
    ids = ["1A2", "TCGA-A6", "P-1", "P+1", "007", *toy.samples[5:]]
    toy.samples[:5] = ["X1A2", "TCGA.A6", "P.1", "P.1.1", "7"]
    cohort, check = load_dataset(toy.save(tmp_path, sample=ids))
    assert cohort.samples.tolist() == toy.samples[:2] + toy.samples[5:]
    assert "X1A2 = 1A2, TCGA.A6 = TCGA-A6" in check.as_text()


def test_names_stay_text_and_missing_labels_are_counted(toy, tmp_path):
    toy.genes[:2], toy.labels = ["NA", "nan"], ["None", "1", "10"] * 3 + ["", "NA", "1"]
    cohort, check = load_dataset(toy.save(tmp_path))
    assert cohort.genes[:2].tolist() == ["NA", "nan"]
    assert check.classes == {"1": 4, "10": 3, "None": 3}
    assert "Dropped 2 samples without a label: S9, S10." in check.findings.warnings


def test_classes_are_merged_and_dropped_even_if_yaml_made_numbers_of_them(toy, tmp_path):
    toy.labels = list("012333") * 2
    assert load_dataset(toy.save(tmp_path) | {"classes": {0: 1, 2: None}})[1].classes == {"1": 4, "3": 6}


def test_one_class_in_two_spellings_is_asked_about(toy, tmp_path):
    toy.labels = ["Aa", "AA", "AA"] * 4
    spec = toy.save(tmp_path)
    with pytest.raises(InputError, match=r"`classes: \{Aa: AA\}` to merge"):
        load_dataset(spec)
    assert load_dataset(spec | {"classes": {"Aa": "Aa"}})[1].classes == {"AA": 8, "Aa": 4}


def test_a_continuous_label_is_refused(toy, tmp_path):
    with pytest.raises(InputError, match="continuous"):
        load_dataset(toy.save(tmp_path, age=range(40, 52)) | {"label": "age"})


def test_the_label_is_chosen_only_if_there_is_one_candidate(toy, tmp_path):
    spec = toy.save(tmp_path, age=range(12), set=["train", "test"] * 6) | {"label": None}
    assert load_dataset(spec)[1].label == "subtype"
    toy.save(tmp_path, sex=list("FFM") * 4)
    with pytest.raises(InputError, match=r"`label: subtype`  A \(6\), B \(6\)\n`label: sex`  F \(8\), M \(4\)"):
        load_dataset(spec)


def test_all_problems_are_listed_at_once(toy, tmp_path):
    toy.labels[0] = "rare"
    keys = {
        "group": "patient",
        "classes": {"Z": None},
        "split": "set",
        "annotation": str(tmp_path / "absent"),
    }
    with pytest.raises(InputError, match="5 problems") as caught:
        load_dataset(toy.save(tmp_path, set=["train", "maybe"] * 6) | keys)
    for part in (
        "`group: patient`",
        "names Z",
        "maybe (6)",
        "absent cannot be read",
        "rare (1)",
        "at least 3",
    ):
        assert part in str(caught.value)


def test_repeated_genes_are_averaged_whatever_the_order_or_company(tmp_path):
    rows = [["G1", 1, 0.1], ["G2", 5, 5], ["G1", 2, ""], ["G1", 6, 0.7], ["", 3, 3]]
    readings = [
        load_samples({"expression": write(tmp_path / "m.tsv", table)}, ["G1"])[0]
        for table in ([["gene", "a", "b"], *rows], [["gene", "b"], *(row[::2] for row in rows[::-1])])
    ]
    assert [cohort.genes.tolist() for cohort in readings] == [["G1", "G2"]] * 2
    np.testing.assert_allclose(readings[0].values, [[3, 5], [0.4, 5]])
    np.testing.assert_array_equal(readings[0].values[1:], readings[1].values)


def test_genes_turned_into_dates_are_listed_and_never_merged(toy, tmp_path):
    toy.genes[:4] = ["1-Mar", "1-Mar", "2-Sep", "44257"]
    cohort, check = load_dataset(toy.save(tmp_path))
    assert cohort.genes.tolist() == toy.genes[2:]
    assert "into dates: 1-Mar, 2-Sep, 44257." in check.as_text()


def test_constant_genes_stay_and_infinite_values_become_missing(toy, tmp_path):
    toy.values[:, 0], toy.values[2, 1], toy.values[5] = 7, -np.inf, np.nan
    cohort, check = load_dataset(toy.save(tmp_path))
    assert (check.samples, check.genes, check.missing) == (11, 200, 1)
    assert np.isnan(cohort.values[2, 1])
    assert "without any value: S5" in check.as_text()


def test_an_annotation_describes_genes(toy, tmp_path):
    table = [["#ID = the probe"], ["Gene Title", "ID", "Gene Symbol"], ["tumor protein", "G1", "TP53"]]
    table += [["unnamed", "G0", "---"], ["other", "X", "Y"]]
    cohort, _ = load_dataset(toy.save(tmp_path) | {"annotation": write(tmp_path / "genes.tsv", table)})
    assert cohort.descriptions[:3].tolist() == ["unnamed", "TP53", ""]


def test_class_sizes_are_counted_in_groups_of_training_samples(toy, tmp_path):
    spec = toy.save(tmp_path, patient=list("ababcdcdcece"), set=["train"] * 5 + ["test"] * 7)
    with pytest.raises(InputError, match=r"A \(2\).*3 groups"):
        load_dataset(spec | {"group": "patient"})
    with pytest.raises(InputError, match=r"B \(2\).*3 training samples"):
        load_dataset(spec | {"split": "set"})


def test_groups_come_from_part_of_an_id_and_may_span_classes(toy, tmp_path):
    toy.samples = [f"P{i // 2}-{'TN'[i % 2]}" for i in range(12)]
    cohort, _ = load_dataset(toy.save(tmp_path) | {"group_pattern": "(.*)-[TN]"})
    assert cohort.groups.tolist() == [f"P{i // 2}" for i in range(12)]


def test_exact_duplicates_join_their_groups(toy, tmp_path):
    toy.values[4] = toy.values[0]
    cohort, _ = load_dataset(toy.save(tmp_path, patient=list("aabcddefghij")) | {"group": "patient"})
    assert "".join(cohort.groups) == "aabcaaefghij"
    toy.values[1] = toy.values[0]
    assert "different labels" in alerts(toy.save(tmp_path))


def test_a_test_sample_that_training_has_seen_is_dropped(toy, tmp_path):
    toy.values[8] = toy.values[0]
    spec = toy.save(tmp_path, set=["Training"] * 8 + ["Test"] * 4, patient=list("abcdefghibjk"))
    cohort, check = load_dataset(spec | {"split": "set", "group": "patient"})
    assert (cohort.test.samples.tolist(), len(cohort.training.samples)) == (["S10", "S11"], 8)
    assert "S8, S9" in check.findings.alerts[0]


def test_replicates_alert_unless_grouped(toy, tmp_path):
    toy.values[6:] = toy.values[:6] + np.random.default_rng(1).normal(0, 0.3, (6, 200))
    assert "Near-duplicates: S0 ~ S6, S1 ~ S7" in alerts(toy.save(tmp_path))
    spec = toy.save(tmp_path, patient=list("abcdef") * 2)
    assert "`group: patient`" in alerts(spec)
    assert not alerts(spec | {"group": "patient"})


def test_replicates_are_found_across_blocks_and_distinct_classes_are_none(tmp_path):
    toy = Toy.random(600, 60)
    toy.values[::2] += np.random.default_rng(1).normal(0, 20, 60)
    toy.values[590] = toy.values[2] + 0.01
    assert near_duplicates(load_dataset(toy.save(tmp_path))[0]) == [(2, 590)]


def test_confounding_with_batch(toy, tmp_path):
    spec = toy.save(tmp_path, apart=list("xyxz") * 3, mixed=list("xxyy") * 3, nearly=[*"xy" * 5, "x", "x"])
    _, check = load_dataset(spec | {"batch": "apart"})
    assert check.batch_table == {"A": {"x": 6, "y": 0, "z": 0}, "B": {"x": 0, "y": 3, "z": 3}}
    assert "cannot be separated" in check.findings.alerts[0]
    assert "largely confounded" in alerts(spec | {"batch": "nearly"})
    assert not alerts(spec | {"batch": "mixed"})


@pytest.mark.parametrize(("depths", "confounded"), [([1, 5, 1, 5], True), ([1, 1, 5, 5], False)])
def test_confounding_with_depth(toy, tmp_path, depths, confounded):
    rng = np.random.default_rng(0)
    toy.values = rng.poisson(np.outer(depths * 3, rng.lognormal(2, 2, 200)))
    assert ("sequencing depth" in alerts(toy.save(tmp_path))) == confounded


def test_samples_on_different_scales_alert(toy, tmp_path):
    toy.values[2:] = 2 ** toy.values[2:]
    assert "seem to be logs" in alerts(toy.save(tmp_path))


@pytest.mark.parametrize(
    ("scale", "of_counts"),
    [
        ("counts", lambda counts: counts),
        ("counts", lambda counts: counts + 0.5 * (counts % 5 == 1)),
        ("linear", lambda counts: counts / 1.37),
        ("linear", lambda counts: counts - 100),
        ("linear", lambda counts: (counts + 1) / (counts.max() / 25)),
        ("log", lambda counts: np.log2(counts + 1)),
        ("log", lambda counts: np.log2(counts / 300 + 1)),
        ("log", lambda counts: np.log(counts + 1) - 3),
    ],
)
def test_scale_is_told_from_the_values(scale, of_counts):
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.lognormal(2, 2.5, (10, 1000))).astype(float)
    assert detect_scale(of_counts(counts))[0] == scale


def test_a_stated_scale_stands_but_is_questioned(toy, tmp_path):
    cohort, check = load_dataset(toy.save(tmp_path) | {"scale": "linear"})
    assert cohort.scale == "linear"
    assert "logged twice" in check.as_text()
    toy.values[0, 0] = -1
    assert "never negative" in inspect_dataset(toy.save(tmp_path) | {"scale": "counts"}).findings.problems[0]
