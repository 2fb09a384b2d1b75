# The rules' input, params and resource functions.

import time

from fewgenes.files import read_json
from fewgenes.report.headline import headline

STARTED = time.time()


def method_settings(method):
    return SETTINGS.get(METHODS[method].section, {})


def located(path):
    """The example's files are found wherever the workflow runs. Other paths start at the working folder."""
    if path.startswith("resources/example/") and not Path(path).exists():
        return str(ROOT / path)
    return str(Path(path).expanduser())


def study_files(study):
    return [f"downloads/{study}/{name}" for name in CATALOGUE[study]["files"]]


def cohort_spec(wildcards):
    """A dataset's or a validation cohort's own keys, with each of those that name files as a list of paths."""
    spec = DATASETS[wildcards["dataset"]]
    spec = spec["validation"][wildcards["cohort"]] if "cohort" in wildcards.keys() else spec
    spec = {key: value for key, value in spec.items() if key not in ("validation", "align")}
    for key in spec.keys() & {"expression", "samples", "annotation"}:
        spec[key] = [located(path) for path in ([spec[key]] if isinstance(spec[key], str) else spec[key])]
    return spec


def cohort_files(wildcards):
    spec = cohort_spec(wildcards)
    if "study" in spec:
        return study_files(spec["study"])
    return [path for key in ("expression", "samples", "annotation") for path in spec.get(key, [])]


def file_stamps(wildcards):
    """Snakemake alone would miss an input that is replaced by an older file."""
    paths = [] if "study" in cohort_spec(wildcards) else map(Path, cohort_files(wildcards))
    return [(path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.exists()]


def validation_files(pattern):
    return lambda w: expand(pattern, dataset=w["dataset"], cohort=DATASETS[w["dataset"]]["validation"])


def selected(section):
    settings = SETTINGS[section]
    return f"results/{{dataset}}/stages/selected/{settings['measure']}-{settings['top']}.npz"


def job_files(pattern, jobs, **wildcards):
    return expand(pattern, job=range(1, jobs + 1), jobs=jobs, allow_missing=True, **wildcards)


def evaluation_files(pattern):
    jobs = SETTINGS["evaluation"]["jobs"]
    return [path for name in COMPARED for path in job_files(pattern, jobs.get(name, 1), method=name)]


def study_settings(study):
    return {**SETTINGS["ga_svm"], **PAPERS["overrides"].get(study, {})}


def papers_runs(pattern):
    searches = [("paper", measure) for measure in MEASURES]
    searches += [(protocol, SETTINGS["ga_svm"]["measure"]) for protocol in ("honest", "shuffled")]
    return [pattern.format(study=s, protocol=p, measure=m) for s in STUDIES for p, m in searches]


def figure_file(folder, entry, subcategory):
    png, caption = f"{folder}/figures/{entry['stem']}.png", f"../report/{entry['name']}.rst"
    return report(
        png, caption=caption, category=entry["category"], subcategory=subcategory, labels={"figure": entry["title"]}
    )


def captions(entries):
    return {entry["name"]: (ROOT / f"workflow/report/{entry['name']}.rst").read_text() for entry in entries}


def result_files(wildcards):
    """What a dataset's figures and page are made from, by name."""
    files = {"cohort": rules.prepare.output.cohort, **rules.final_model.output, **rules.summarise.output}
    for method in REDUCTIONS:
        for name, path in rules.components.output.items():
            files[f"{method}_{name}"] = path.replace("{method}", method)
    if "ga_svm" in COMPARED:
        files["history"] = rules.ga_svm.output.history
    if EXACT:
        files["optima"] = rules.exact_search.output.optima
    return {name: str(path).format(dataset=wildcards.dataset) for name, path in files.items()}


def papers_tables(wildcards):
    files = {**rules.papers_tables.output, **(rules.papers_sun.output if "leukemia" in STUDIES else {})}
    files |= {f"curves_{study}": str(rules.papers_curves.output[0]).format(study=study) for study in STUDIES}
    return {name: str(path) for name, path in files.items()}


def source_files(wildcards):
    cohorts = [{}, *({"cohort": name} for name in DATASETS[wildcards.dataset]["validation"])]
    return [path for cohort in cohorts for path in cohort_files({"dataset": wildcards.dataset, **cohort})]


def dataset_config(wildcards):
    """The config as far as it bears on one dataset."""
    shared = {key: value for key, value in SETTINGS.items() if key not in ("mirror", "papers")}
    return shared | {"datasets": {wildcards.dataset: DATASETS[wildcards.dataset]}}


def memory(copies):
    """Megabytes: the interpreter and its libraries, and so many copies of the input. More on each retry."""
    return lambda wildcards, input, attempt: int(attempt * (1000 + copies * input.size_mb))


def minutes(base, per_100_mb):
    return lambda wildcards, input, attempt: int(attempt**2 * (base + per_100_mb * input.size_mb / 100))


def print_headlines():
    """For each report that this run wrote."""
    for name in [*DATASETS, "papers"]:
        page = Path("results", name, "report.html")
        if page.exists() and page.stat().st_mtime >= STARTED:
            text = headline(read_json(page.with_name("summary.json"))) if name in DATASETS else "reproduced."
            print(f"\n{name}: {text}\nReport: {page}", file=sys.stderr)
