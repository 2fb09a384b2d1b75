"""The answers to a dataset's questions, in words. The Snakefile imports this, with Snakemake alone."""

from collections.abc import Iterator

from fewgenes.evaluation.scores import Interval, Summary
from fewgenes.phrases import counted, listing, percent

QUESTIONS = {
    "gene_lists": "Which genes were allowed?",
    "signatures": "Is it better than a published signature?",
    "added_value": "Do the genes add to the covariates?",
    "decision": "How does it do as a test?",
    "no_call": "Which samples should not be called?",
    "sample_size": "Would more patients help?",
}


def _share(share: Interval) -> str:
    return f"{percent(share.estimate)} ({percent(share.low)} to {percent(share.high)})"


def _points(gain: Interval) -> str:
    return f"{100 * gain.estimate:+.1f} points ({100 * gain.low:+.1f} to {100 * gain.high:+.1f})"


def _auc(gain: Interval) -> str:
    return f"{gain.estimate:+.3f} ({gain.low:+.3f} to {gain.high:+.3f})"


def _by_sign(gain: Interval | None, above: str, below: str, unclear: str) -> str:
    return above if gain and gain.low > 0 else below if gain and gain.high < 0 else unclear


def gene_lists(summary: Summary) -> Iterator[str]:
    if lists := summary.gene_lists:
        included = f"Every panel holds {listing(lists.included)}. " * bool(lists.included)
        among = f"Genes were chosen among {counted(lists.candidates or 0, 'candidate')}. " * bool(lists.candidates)
        yield f"{included}{among}The figures assume that your lists were drawn up without these samples."


def signatures(summary: Summary) -> Iterator[str]:
    for name, it in summary.signatures.items():
        gain = it.auc_difference if summary.without_threshold else it.difference
        verdict = _by_sign(gain, "does better than", "does worse than", "is not clearly different from")
        gaps = [f"balanced accuracy {_points(it.difference)}"] if it.difference else []
        gaps += [f"AUC {_auc(it.auc_difference)}"] if it.auc_difference else []
        yield (
            f"{name} ({counted(it.genes, 'gene')}) {verdict} this model: "
            f"{', '.join(gaps) or 'they cannot be compared'}. Of {it.random_lists} random lists of its size, "
            f"{it.random_as_good} did as well as it."
        )


def added_value(summary: Summary) -> Iterator[str]:
    if gain := summary.added_value:
        verdict = _by_sign(gain, "Yes", "No", "Not clearly")
        yield f"{verdict}: adding genes to the covariates changes the AUC by {_auc(gain)}."


def decision(summary: Summary) -> Iterator[str]:
    if not (it := summary.decision):
        return
    yield (
        f"For class {it.positive}, sensitivity is {_share(it.sensitivity)} and specificity {_share(it.specificity)}. "
        f"At a prevalence of {percent(it.prevalence)}, PPV is {_share(it.ppv)} and NPV {_share(it.npv)}."
    )
    if it.patients < it.patients_needed:
        yield (
            f"The cohort is too small to promise the target. It rests on {counted(it.patients, 'patient')}, and "
            f"even with no miss it would take {it.patients_needed}."
        )


def no_call(summary: Summary) -> Iterator[str]:
    if not (it := summary.no_call):
        return
    if it.error:
        yield (
            f"With a target error of {percent(it.max_error)}, {_share(it.called)} of samples are called, and "
            f"{_share(it.error)} of those calls are wrong."
        )
    else:
        yield f"No sample can be called: even the most certain calls do not show an error of {percent(it.max_error)}."


def sample_size(summary: Summary) -> Iterator[str]:
    if gain := summary.doubling_gain:
        verdict = _by_sign(gain, "Probably", "Probably not", "No clear sign")
        yield f"{verdict}: from half of the patients to all, balanced accuracy changed by {_points(gain)}."
    if summary.validation_width:
        yield (
            f"A validation cohort with this mix of classes needs about {summary.validation_size:,} patients for a 95% "
            f"interval that is {100 * summary.validation_width:g} points wide."
        )


def answers(summary: Summary) -> dict[str, list[str]]:
    """By the key of each question that was asked."""
    each = (gene_lists, signatures, added_value, decision, no_call, sample_size)
    return {answer.__name__: texts for answer in each if (texts := list(answer(summary)))}
