"""Samples that are copies or replicates of each other, which flatter any accuracy unless kept together."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from fewgenes.checks.values import spread_genes
from fewgenes.cohort import Cohort
from fewgenes.findings import Findings
from fewgenes.phrases import counted, listing

NEAR_CORRELATION = 0.8
NEAR_RATIO = 0.25
"""Replicates are this much closer to each other, in 1 - correlation, than to their fifth neighbour."""


def exact_duplicates(values: np.ndarray) -> list[list[int]]:
    """Sets of rows with the same values. Rows of one or two different values may agree by chance."""
    candidates, copies = defaultdict(list), defaultdict(list)
    for row, part in enumerate(spread_genes(values, 200) + 0):  # Adding 0 makes -0.0 into 0.0.
        candidates[part.tobytes()].append(row)
    for rows in candidates.values():
        for row in rows if len(rows) > 1 else ():
            if len(np.unique(values[row])) > 2:
                copies[hash((values[row] + 0).tobytes())].append(row)
    return [rows for rows in copies.values() if len(rows) > 1]


def near_duplicates(cohort: Cohort) -> list[tuple[int, int]]:
    """Pairs of a sample and its nearest neighbour, where that is far nearer than the next ones are."""
    profiles = _profiles(cohort)
    count = len(profiles)
    if count < 6 or profiles.shape[1] < 30:
        return []
    pairs, rank = set(), min(5, (count - 1) // 2)
    for start in range(0, count, 500):
        similar = profiles[start : start + 500] @ profiles.T
        np.fill_diagonal(similar[:, start:], -1)
        for row in np.flatnonzero(similar.max(axis=1) > NEAR_CORRELATION).tolist():
            nearest, farther = int(similar[row].argmax()), np.partition(similar[row], -rank)[-rank]
            if 1 - similar[row, nearest] <= NEAR_RATIO * (1 - farther):
                pairs.add((min(start + row, nearest), max(start + row, nearest)))
    return sorted(pairs)


def _profiles(cohort: Cohort) -> np.ndarray:
    """Unit vectors of log expression, centred by gene and by sample, over up to 1000 well-expressed genes."""
    values = spread_genes(cohort.values, 2000)
    present = ~np.isnan(values)
    values = np.where(present, values, np.float32(0))
    if cohort.scale in ("linear", "counts"):
        # Weak signals are mostly noise, which would hide a replicate.
        strong = np.argsort(-values.mean(axis=0), kind="stable")[: max(50, values.shape[1] // 2)]
        values, present = values.take(strong, axis=1).clip(0), present.take(strong, axis=1)
        values = np.log(values / values.mean(axis=1, keepdims=True).clip(1e-12) + 0.02)
    values = (values - (values * present).sum(axis=0) / present.sum(axis=0, dtype=np.float32).clip(1)) * present
    spread = values.std(axis=0)
    varied = np.argsort(-spread, kind="stable")[: min(1000, np.count_nonzero(spread > 1e-5))]
    values = values.take(varied, axis=1) / spread[varied]
    values -= values.sum(axis=1, keepdims=True) / max(1, len(varied))
    return values / np.linalg.norm(values, axis=1, keepdims=True).clip(1e-12)


def group_duplicates(cohort: Cohort, found: Findings) -> Cohort:
    """Give exact duplicates one group."""
    groups = cohort.groups.copy()
    copies = exact_duplicates(cohort.values)
    for rows in copies:
        groups[np.isin(groups, groups[rows])] = groups[rows[0]]
    if copies:
        sets = listing(" = ".join(cohort.samples[rows]) for rows in copies)
        found.warn("exact_duplicates", f"Exact duplicates, each set of which counts as one group: {sets}.")
    if torn := [rows for rows in copies if len(set(cohort.labels[rows]) - {""}) > 1]:
        sets = listing(" = ".join(cohort.samples[rows]) for rows in torn)
        found.alert("conflicting_labels", f"Identical samples have different labels, so some label is wrong: {sets}.")
    return cohort.with_samples(group=groups)


def check_replicates(cohort: Cohort, found: Findings) -> None:
    pairs = [pair for pair in near_duplicates(cohort) if cohort.groups[pair[0]] != cohort.groups[pair[1]]]
    if pairs:
        found.alert(
            "near_duplicates",
            f"Near-duplicates: {listing(' ~ '.join(cohort.samples[list(pair)]) for pair in pairs)}. If they "
            "are replicates of one patient, the accuracy is too high. Name the patients with `group` or "
            "`group_pattern`.",
        )


def drop_seen_tests(cohort: Cohort, found: Findings) -> Cohort:
    """Without the test samples that duplicate a training sample or share its patient."""
    seen = cohort.is_test & np.isin(cohort.groups, cohort.groups[~cohort.is_test])
    if not seen.any():
        return cohort
    found.alert(
        "seen_tests",
        f"Dropped {counted(seen.sum(), 'test sample')}, each a duplicate of a training sample or from the "
        f"same group as one: {listing(cohort.samples[seen])}. That leaves {(cohort.is_test & ~seen).sum()} "
        "to score.",
    )
    return cohort.take(~seen)


def seen_before(new: Cohort, training: Cohort) -> np.ndarray:
    """Which new samples are training samples again, even if rounded or rescaled."""
    places = training.gene_table.find(new.genes)
    shared = spread_genes(np.flatnonzero(places >= 0)[None], 2000)[0]
    values = np.r_[new.values[:, shared], training.values[:, places[shared]]]
    both, seen = replace(training, values=values), np.zeros(len(new.samples), bool)
    for rows in [*exact_duplicates(values), *near_duplicates(both)] if len(shared) >= 5 else []:
        seen[[row for row in rows if row < len(seen) <= max(rows)]] = True
    return seen
