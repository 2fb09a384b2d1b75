"""Whether classes can be learnt: each has enough patients, and no batch or depth gives it away."""

from collections import Counter

import numpy as np

from fewgenes.checks.values import spread_genes
from fewgenes.cohort import Cohort
from fewgenes.findings import Findings
from fewgenes.logarithms import class_means, known_logs
from fewgenes.phrases import as_yaml, listing, tally
from fewgenes.settings.dataset import Source

MIN_GROUPS = 3
"""An outer fold holds out one, an inner fold another, and one must be left to learn from."""
STRONG_ASSOCIATION = 0.6
DEPTH_RATIO = 2


def check_class_sizes(cohort: Cohort, spec: Source, folds: int, found: Findings) -> None:
    train = ~cohort.is_test
    members = Counter(label for label, _ in set(zip(cohort.labels[train], cohort.groups[train], strict=True)))
    sizes = {name: members[name] for name in cohort.classes.tolist()}
    unit = "training samples" if len(set(cohort.groups[train])) == train.sum() else "groups among the training samples"
    if len(sizes) < 2:
        found.refuse(
            "one_class",
            f"At least two classes are needed, but there is only {listing(sizes)}. Check `label` and `classes`.",
        )
    if small := {name: size for name, size in sizes.items() if size < MIN_GROUPS}:
        sources = [old for old, new in spec.classes.items() if new in small]
        sources += [name for name in small if name not in spec.classes.values()]
        remedy = ", ".join(f"{as_yaml(name)}: null" for name in sources[:10])
        found.refuse(
            "class_too_small",
            f"Too small a class: {tally(small)}. Nested cross-validation needs at least {MIN_GROUPS} {unit} "
            f"in each. Drop it with `classes: {{{remedy}}}`, or merge it by writing another class's name "
            "for null.",
        )
    if few := {name: size for name, size in sizes.items() if MIN_GROUPS <= size < folds}:
        found.warn(
            "small_class", f"Fewer {unit} than the {folds} folds, so their accuracy will be rough: {tally(few)}."
        )


def batch_table(cohort: Cohort) -> dict[str, dict[str, int]] | None:
    """Class -> batch -> count."""
    batches = np.unique(cohort.batches[cohort.batches != ""]).tolist()
    counts = Counter(zip(cohort.labels.tolist(), cohort.batches.tolist(), strict=True))
    table = {name: {batch: counts[name, batch] for batch in batches} for name in cohort.classes.tolist()}
    return table if batches and table else None


def check_batches(cohort: Cohort, found: Findings) -> None:
    """Among the training samples, since it is there that a batch would be learnt."""
    train = ~cohort.is_test & (cohort.batches != "")
    classes, rows = np.unique(cohort.labels[train], return_inverse=True)
    batches, columns = np.unique(cohort.batches[train], return_inverse=True)
    if min(len(classes), len(batches)) < 2:
        return
    counts = np.zeros((len(classes), len(batches)))
    np.add.at(counts, (rows, columns), 1)
    apart = ~((counts > 0) & (counts < counts.sum(axis=0))).any(axis=1)
    if apart.any():
        found.alert(
            "batch_confounded",
            "Class and batch are confounded, and cannot be separated: no batch holds both "
            f"{listing(classes[apart])} and another class. A panel may tell batches apart, not tumours.",
        )
    elif (association := _cramers_v(counts)) > STRONG_ASSOCIATION:
        found.alert(
            "batch_associated",
            f"Class and batch are largely confounded (Cramér's V {association:.2f}), and cannot be fully "
            "separated. Part of the accuracy may come from the batch.",
        )


def _cramers_v(counts: np.ndarray) -> float:
    """Less what chance alone gives, which with many small batches is much."""
    total, (rows, columns) = counts.sum(), counts.shape
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / total
    excess = ((counts - expected) ** 2 / expected).sum() / total - (rows - 1) * (columns - 1) / (total - 1)
    return float(np.sqrt(max(excess, 0) / (min(rows, columns) - 1)))


def check_depth(cohort: Cohort, found: Findings) -> None:
    """Alert if the samples' totals set two classes well apart."""
    # Estimated counts can pass for linear values, but they have zeros, and arrays do not.
    zeros = np.mean(cohort.values[0] == 0) > 0.02
    if not (cohort.scale == "counts" or (cohort.scale == "linear" and zeros)):
        return
    if len(cohort.genes) < 50 or len(cohort.classes) < 2:
        return
    totals = np.array([np.nansum(row) for row in cohort.values])
    quartiles = {name: np.percentile(totals[cohort.labels == name], [25, 50, 75]) for name in cohort.classes}
    shallow, *_, deep = sorted(quartiles, key=lambda name: quartiles[name][1])
    low, high = quartiles[shallow], quartiles[deep]
    if high[1] >= DEPTH_RATIO * low[1] > 0 and high[0] > low[2]:
        risk = (
            "Counts are normalised for depth, but weak genes still drop out of shallow samples."
            if cohort.scale == "counts"
            else "If these are estimated counts, set `scale: counts` to normalise for depth."
        )
        found.alert(
            "depth_confounded",
            f"Class is confounded with sequencing depth: the median total is {high[1] / low[1]:.1f} times "
            f"as high in {deep} as in {shallow}. {risk}",
        )


def check_loading(cohort: Cohort, found: Findings) -> None:
    """Alert if two classes differ in all genes alike, which a model that allows for loading cannot see."""
    values = spread_genes(cohort.values, 500)
    if any(finding.code == "depth_confounded" for finding in found) or min(values.shape[1], len(cohort.classes)) < 2:
        return
    logs = known_logs(values, cohort.scale)
    means = class_means(logs, cohort.y)
    low, high = np.median(means, axis=1).argsort()[[0, -1]]
    gaps, noise = means[high] - means[low], np.nanmedian(abs(logs - means[cohort.y]))
    if np.quantile(gaps, 0.05) > max(2 * noise, np.median(gaps) / 2):
        found.alert(
            "loading_confounded",
            f"All genes are about {2 ** np.median(gaps):.1f} times as high in {cohort.classes[high]} as in "
            f"{cohort.classes[low]}, so the amount of RNA and the class cannot be told apart, and the panel ignores "
            "that difference. If the values are already corrected for the amount of RNA, set `panel: {portable: false}`"
            + " and the dataset's `scale: linear`" * (cohort.scale == "counts")
            + ". Otherwise add reference genes.",
        )
