"""A model for another lab, from a few of that lab's samples of known class."""

from collections import Counter
from dataclasses import replace

import numpy as np

from fewgenes.cohort import Cohort
from fewgenes.errors import InputError
from fewgenes.findings import Findings
from fewgenes.logarithms import known_logs, mean_of_known
from fewgenes.model.alignment import Align
from fewgenes.model.format1 import Sketches
from fewgenes.model.portable_rule import PortableRule
from fewgenes.model.predictor import Bridge, Predictor
from fewgenes.model.reference import REVERSED, reversed_genes
from fewgenes.model.scales import PanelLogs, ReadScale
from fewgenes.model.steps import Step, ZScore
from fewgenes.phrases import counted, listing


def bridge(
    model: Predictor, known: Cohort, scale_is_stated: bool, source: str, sha256: str
) -> tuple[Predictor, Findings]:
    if strange := sorted(set(known.classes.tolist()) - set(model.classes.tolist())):
        raise InputError(
            f"The model has no class {listing(strange)}. Its classes are {listing(model.classes, 30)}. Rename or drop "
            "the others with --classes '{old name: new name, unwanted: null}'."
        )
    samples = model.prepare(known, "none", scale_is_stated)
    for finding in samples.found:
        if finding.code in ("scale_in_doubt", "absent_genes") and not (scale_is_stated and finding.level == "alert"):
            raise InputError(f"Bridging needs all the model's genes, on a known scale. {finding.text}")
    found = Findings(finding for finding in samples.found if finding.code != "scale_shifted")
    unusable = samples.flags["missing_values"] | (samples.flags.get("wrong_scale", False) & (not found.texts("alert")))
    if unusable.any():
        found.warn("left_out", f"Left out, for missing or impossible values: {listing(known.samples[unusable])}.")
    x, labels = samples.values[~unusable], known.labels[~unusable]
    if len(x) < 2:
        raise InputError(f"Bridging needs two samples or more with values for all genes, and these have {len(x)}.")
    y, rule, reference = np.searchsorted(model.classes, labels), model.scorer, model.training
    if absent := sorted(set(model.classes.tolist()) - set(labels.tolist())):
        found.warn("class_absent", f"No sample is of class {listing(absent)}. Two or three of each class work best.")
    noise = rule.patient.diagonal() if isinstance(rule, PortableRule) else np.ones(x.shape[1]) - reference.means.var(0)
    turned = model.genes[reversed_genes(x, y, reference.means, noise.clip(0.05))].tolist()
    if turned:
        found.alert(
            "reversed_genes",
            f"In this lab, {counted(len(turned), 'gene')} run the wrong way: {listing(turned)}. {REVERSED}",
        )

    if model.decision.positive is not None or model.decision.no_call is not None:
        found.warn(
            "targets_unchecked", "The thresholds of `decision` are kept, but so few samples cannot confirm them."
        )
    shift = (x - reference.means[y]).mean(0)
    if isinstance(rule, PortableRule):
        rule = rule.bridged(x, y)
        reference = replace(reference, means=rule.means)
    matched = samples.source  # It has the genes under the model's ids.
    logs = known_logs(matched.data.columns(matched.gene_table.find(model.genes))[~unusable], samples.scale)
    profile = reference.means * np.prod([it.sds for it in model.steps if isinstance(it, ZScore)], axis=0)
    levels = profile + mean_of_known(logs - profile[y], 0)

    def moved(step: Step) -> Step:
        if isinstance(step, ReadScale):
            return ReadScale(samples.scale, False, model.genes, levels.round(2), usual_scatter=0.0)
        if isinstance(step, ZScore):
            return replace(step, means=step.means + shift * step.sds)
        return replace(step, means=reference.means.mean(0)) if isinstance(step, PanelLogs) else step

    record = Bridge(source, sha256, samples.scale, dict(sorted(Counter(labels.tolist()).items())), turned)
    changes: dict = {"steps": tuple(moved(step) for step in model.steps if not isinstance(step, Align | Sketches))}
    return replace(model, scorer=rule, training=reference, bridges=(*model.bridges, record), **changes), found
