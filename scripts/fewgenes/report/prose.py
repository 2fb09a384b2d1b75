"""The parts of a report that are written from the run: its cautions, and a methods paragraph."""

from collections.abc import Iterator, Mapping
from typing import Any

from fewgenes.evaluation import plan
from fewgenes.methods.normalise import UNEVEN_DEPTH
from fewgenes.methods.registry import METHODS, RANKERS
from fewgenes.model.model import Model
from fewgenes.report.headline import counted, external_results, percent


def cautions(summary: Mapping[str, Any], check: Mapping[str, Any]) -> Iterator[str]:
    """What should give a reader pause, the gravest first."""
    yield from check["alerts"]
    headline = summary["balanced_accuracy"]
    for name, found in external_results(summary).items():
        if not found["called"]:
            yield f"{name} could not be called. {' '.join(found['warnings'])}"
        elif found["metrics"] and (score := found["metrics"]["balanced_accuracy"]["estimate"]) < headline["low"]:
            yield f"{name} fell short: its balanced accuracy is {percent(score)}, below the interval above."
        yield from (f"{name}: {text}" for text in found["warnings"] if text.startswith("The scale has shifted"))
    if summary["evidence"] == "none":
        return
    if summary["permutation_p"] is None:
        yield "The test with shuffled labels was turned off, so the comparison with chance rests on the interval alone."
    if small := [f"{name} ({entry['samples']})" for name, entry in summary["classes"].items() if entry["samples"] < 8]:
        yield f"With so few samples, little can be said about these classes: {', '.join(small)}."
    if missed := [name for name, entry in summary["classes"].items() if entry["sensitivity"]["estimate"] < 0.5]:
        yield f"Most samples of these classes are called wrongly: {', '.join(missed)}."
    if summary["stability"] is not None and summary["stability"] < 0.4:
        yield "The choice of genes changes much with the patients. This panel is one of many that would do as well."
    if summary["genes_measured"] > len(summary["genes"]):
        yield (
            f"The model scales each sample over all {summary['genes_measured']:,} genes, for example for sequencing "
            "depth. Measuring the panel's genes alone is not enough to use it."
        )


def scaled_down(summary: Mapping[str, Any], config: Mapping[str, Any]) -> Iterator[str]:
    """The defaults that were cut because the cohort is large, each with its rule."""
    design, most = summary["design"], config["ga_svm"]["max_samples"]
    if config["evaluation"]["repeats"] == "auto" and design["repeats"] < plan.REPEATS:
        yield f"The folds were drawn {counted(design['repeats'], 'time')}. The rule is {plan.REPEATS_RULE}."
    if config["permutation"]["count"] == "auto" and design["permutations"] < plan.PERMUTATIONS:
        yield f"The labels were shuffled {design['permutations']} times. The rule is {plan.PERMUTATIONS_RULE}."
    if "ga_svm" not in (config["primary"], *config["compare"]):
        return
    if summary["samples"] > most:
        yield f"GA-SVM and exact search scored panels on at most {most} samples, spread evenly over the classes."
    if config["exact"]["max_size"] == "auto" and len(summary["classes"]) > plan.FEW_CLASSES:
        yield f"Exact search stopped at pairs. The rule is triples up to {plan.FEW_CLASSES} classes."


def _preprocessing(model: Model) -> str:
    transform = model.normaliser.transform
    steps = {
        "scaled to counts per million": transform.per_million,
        f"raised to a floor of {transform.floor}": transform.floor is not None,
        f"capped at {transform.ceiling}": transform.ceiling is not None,
        "log2-transformed with an offset set from the training samples": transform.log_offset is not None,
        "taken as already on a log scale": model.scale == "log",
        "centred on each sample's median": transform.per_sample == "median",
        "standardised within each sample": transform.per_sample == "standardise",
    }
    done = ", ".join(text for text, applies in steps.items() if applies) or "used as given"
    for_counts = transform.per_million * (
        " Genes with too few reads to measure in a shallow library were left out, and for training, any class "
        f"sequenced at least {UNEVEN_DEPTH} times as deep as another was thinned to match."
    )
    return f"Values were {done}, and converted to z-scores per gene; missing values took the training mean.{for_counts}"


def _procedure(method: str, settings: Mapping[str, Any]) -> str:
    ranked = ""
    if "measure" in settings:
        ranked = f"Genes were ranked by {RANKERS[settings['measure']].title} and the top {settings['top']} kept. "
    if method == "panel":
        size = "Panel size was the smallest within one standard error of the best in {cv}-fold inner cross-validation"
        size = size if settings["n_genes"] == "auto" else "Panel size was fixed at {n_genes}"
        text = (
            "Genes were chosen by forward selection for a shrunk linear discriminant with equal class priors. "
            f"{size}, and probabilities were calibrated on inner held-out predictions."
        )
    elif method == "ga_svm":
        text = (
            "A genetic algorithm (population {population}, {generations} generations, crossover {crossover}, mutation "
            "{mutation}, best of {runs}) searched their subsets, scored by {cv}-fold inner cross-validation of a "
            "one-against-all RBF support vector machine (C = {C}, gamma = {gamma})."
        )
    elif METHODS[method].section == "components":
        text = (
            f"{method.upper()} reduced them to as many components as PCA needs for {{variance:.0%}} of the variance, "
            "which were classified by Fisher's linear discriminant."
        )
    else:
        text = f"The classifier was: {METHODS[method].title}."
    return ranked + text.format(**settings)


def methods_paragraph(
    summary: Mapping[str, Any], check: Mapping[str, Any], model: Model, record: Mapping[str, Any]
) -> str:
    config, design = record["config"], summary["design"]
    classes = ", ".join(f"{name}: {entry['samples']}" for name, entry in summary["classes"].items())
    grouped = design["patients"] < summary["samples"]
    sentences = [
        f"We analysed {check['genes']:,} genes in {summary['samples']:,} training samples ({classes}) with fewgenes "
        f"{record['versions']['fewgenes']} (seed {record['seed']}).",
        _preprocessing(model),
        _procedure(model.method, config.get(METHODS[model.method].section, {})),
        f"This method was named before the analysis. Its accuracy was estimated by stratified {design['folds']}-fold "
        f"cross-validation, run {counted(design['repeats'], 'time')}, with preprocessing, gene selection and tuning "
        "redone within each training fold.",
        f"The samples of each of the {design['patients']} patients or groups were kept in one fold." * grouped,
        "The estimate is for the procedure, not for one gene list. Its 95% interval takes the patient as the unit and "
        "allows for the variability of training.",
        f"Significance was assessed by rerunning the whole procedure on {design['permutations']} permutations of the "
        "labels, with one round of cross-validation each." * bool(design["permutations"]),
        "The final model was fitted to all training samples.",
        *(
            f"{name}: the final model was scored once on {found['metrics']['samples']} samples."
            for name, found in external_results(summary).items()
            if found["metrics"]
        ),
    ]
    return " ".join(filter(None, sentences))
