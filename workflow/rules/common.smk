# The rules' input, params and resource functions. Params are plain data, since a job reads them before the library.

import os
import time

from fewgenes.evaluation.scores import Summary
from fewgenes.files import read_json
from fewgenes.findings import Finding
from fewgenes.log import BRIEF
from fewgenes.report.headline import whole_answer

STARTED = time.time()


def procedure(name, wildcards=None, **options):
    return SETTINGS.procedure(name, DATASETS[wildcards.dataset].decision if wildcards else None, **options)


def question_files(wildcards):
    """The outputs of the rules that answer what this dataset asks, as (name, path)."""
    dataset = DATASETS[wildcards.dataset]
    has_covariates = any(part.covariates for part in dataset.parts.values())
    asked = {"signatures": dataset.signatures, "covariates": has_covariates, "learning_curve": dataset.sample_size}
    outputs = (getattr(rules, name).output for name, wanted in asked.items() if wanted)
    return [(name, path.format(dataset=wildcards.dataset)) for output in outputs for name, path in output.items()]


def gene_lists(wildcards):
    lists = DATASETS[wildcards["dataset"]].gene_lists
    return {key: located(given) if isinstance(given, str) else list(given) for key, given in lists.items()}


def gene_list_paths(wildcards):
    return [given for given in gene_lists(wildcards).values() if isinstance(given, str)]


def with_stage(stage):
    """The methods that this rule serves."""
    return [name for name, method in METHODS.items() if stage in method.stages]


def selected(name):
    method = SETTINGS.method(name)
    return f"results/{{dataset}}/stages/selected/{method.measure}-{method.top}.npz"


def located(path):
    """The example's files are found wherever the workflow runs. Other paths start at the working folder."""
    if path.startswith("resources/example/") and not Path(path).exists():
        return str(ROOT / path)
    return str(Path(path).expanduser())


def without_braces(path):
    """Snakemake takes braces in any input for wildcards, so it is shown a link to such a file."""
    if "{" not in path and "}" not in path:
        return path
    return str(staged(f"input-{short_hash(Path(path).resolve())}", lambda new: new.symlink_to(Path(path).resolve())))


def study_files(study):
    return [f"downloads/{study}/{name}" for name in CATALOGUE[study]["files"]]


def cohorts_of(dataset):
    """The wildcards of a dataset, and of each of its validation cohorts."""
    return [{"dataset": dataset}, *({"dataset": dataset, "cohort": name} for name in DATASETS[dataset].validation)]


def sources(wildcards):
    """What a dataset, or one of its validation cohorts, is read from."""
    dataset = DATASETS[wildcards["dataset"]]
    return {"": dataset.validation[wildcards["cohort"]]} if "cohort" in wildcards.keys() else dataset.parts


def cohort_keys(wildcards):
    options = {"mode": "json", "exclude": {"align"}, "exclude_defaults": True}
    return {name: source.with_paths(located).model_dump(**options) for name, source in sources(wildcards).items()}


def cohort_paths(wildcards):
    parts = sources(wildcards).values()
    downloads = (path for source in parts if source.study for path in study_files(source.study))
    return list(dict.fromkeys([*downloads, *(located(path) for source in parts for path in source.files)]))


def cohort_files(wildcards):
    return list(map(without_braces, cohort_paths(wildcards)))


def source_paths(wildcards):
    return [path for cohort in cohorts_of(wildcards.dataset) for path in cohort_paths(cohort)] + gene_list_paths(
        wildcards
    )


def validation_files(pattern):
    return lambda w: expand(pattern, dataset=w["dataset"], cohort=DATASETS[w["dataset"]].validation)


def job_files(pattern, jobs, **wildcards):
    return expand(pattern, job=range(1, jobs + 1), jobs=jobs, allow_missing=True, **wildcards)


def evaluation_files(pattern, methods=SETTINGS.compared):
    jobs = {method.name: SETTINGS.evaluation.jobs.get(method.name, method.jobs) for method in methods}
    return [path for name, count in jobs.items() for path in job_files(pattern, count, method=name)]


def study_settings(study):
    override = PAPERS.overrides.get(study)
    return dict(SETTINGS.ga_svm) | (override.model_dump(exclude_none=True, exclude={"seeds"}) if override else {})


def study_seeds(study):
    override = PAPERS.overrides.get(study)
    return (override and override.seeds) or PAPERS.seeds


def published_size(study):
    """The paper's fewest genes, if exact search can reach that many."""
    size = min(genes for genes, _ in PUBLISHED["agrawal_bala"]["table3"][study.split("-")[0]].values())
    return size if size <= 3 else 0


def papers_runs(pattern):
    for study in STUDIES:
        yield from (pattern.format(study=study, protocol="paper", measure=measure) for measure in MEASURES)
        # Lymphoma comes as logs.
        protocols = [
            "honest",
            *["logged"] * (study != "lymphoma"),
            "shuffled",
            *["same_size"] * bool(published_size(study)),
        ]
        yield from (pattern.format(study=study, protocol=name, measure=SETTINGS.ga_svm.measure) for name in protocols)


def figure_file(folder, entry, subcategory):
    png, caption = f"{folder}/figures/{entry.stem}.png", f"../report/{entry.name}.rst"
    return report(
        png, caption=caption, category=entry.category, subcategory=subcategory, labels={"figure": entry.title}
    )


def captions(entries):
    return {entry.name: (ROOT / f"workflow/report/{entry.name}.rst").read_text() for entry in entries}


def result_files(wildcards):
    """What a dataset's figures and page are made from, by name. A stage's tables are named `<method>_<output>`."""
    files = {"cohort": rules.settle_genes.output.cohort, **rules.final_model.output, **rules.summarise.output}
    files = dict(question_files(wildcards)) | files | {"unseen": rules.score_external.output.predictions}
    for method in SETTINGS.compared:
        for stage in method.stages:
            outputs = {} if stage == "exact_search" and SETTINGS.exact.max_size == 0 else getattr(rules, stage).output
            for name, path in outputs.items():
                files[f"{method.name}_{name}" if "{method}" in path else name] = path.replace("{method}", method.name)
    return {name: str(path).format(dataset=wildcards.dataset) for name, path in files.items()}


def papers_tables(wildcards):
    files = {**rules.papers_tables.output, **(rules.papers_sun.output if "leukemia" in STUDIES else {})}
    files |= {f"curves_{study}": str(rules.papers_curves.output[0]).format(study=study) for study in STUDIES}
    return {name: str(path) for name, path in files.items()}


def dataset_config(wildcards):
    """The config as far as it bears on one dataset."""
    config = SETTINGS.model_dump(mode="json", exclude={"mirror", "papers"})
    return config | {"datasets": {wildcards.dataset: config["datasets"][wildcards.dataset]}}


def needs(copies, minutes=10, per_100_mb=10, size_mb=lambda input: input.size_mb):
    """Memory for the interpreter and so many copies of the input, and time. A retry gets more of both."""
    return {
        "mem_mb": lambda wildcards, input, attempt: int(attempt * (1000 + copies * size_mb(input))),
        "runtime": lambda wildcards, input, attempt: int(attempt**2 * (minutes + per_100_mb * size_mb(input) / 100)),
    }


def cohort_mb(input):
    """For a job in a group, whose other inputs do not exist when the group is submitted."""
    return os.path.getsize(input.sized_by) / 2**20


def held_at_once_mb(input):
    """Files are read one at a time, and only their values are kept."""
    return 0.75 * max(input.size_files_mb, default=0) + 0.25 * input.size_mb


def answer_of(page):
    if page.parent.name not in DATASETS:
        return "reproduced."
    findings = [Finding(**it) for it in read_json(page.with_name("check.json"))["findings"]]
    return whole_answer(Summary(**read_json(page.with_name("summary.json"))), findings)


def print_headlines():
    """For each report that this run wrote."""
    for name in [*DATASETS, "papers"]:
        page = Path("results", name, "report.html")
        if page.exists() and page.stat().st_mtime >= STARTED:
            text = f"\n{name}: {answer_of(page)}\nReport: {page}"
            if BRIEF in os.environ:
                logger.info(text, extra={"is_answer": True})
            else:
                print(text, file=sys.stderr)
