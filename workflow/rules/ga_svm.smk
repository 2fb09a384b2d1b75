rule ga_svm:
    """Evolve panels of the selected genes, scored by cross-validation within the training samples."""
    input:
        lambda w: selected(w.method),
    output:
        panels="results/{dataset}/stages/{method}/panels.tsv",
        history="results/{dataset}/stages/{method}/history.tsv",
    log:
        "logs/{dataset}/{method}.log",
    wildcard_constraints:
        method="|".join(with_stage("ga_svm")),
    conda:
        "../../envs/fewgenes.yaml"
    threads: lambda w: min(8, SETTINGS.method(w.method).runs)
    resources:
        **needs(copies=6, minutes=60, per_100_mb=0),
    params:
        library=library("stage"),
        procedure=lambda w: procedure(w.method),
        seed=SETTINGS.seed,
    script:
        "../../scripts/stage.py"


rule exact_search:
    """Score every small subset of the same genes, on the same folds as the GA."""
    input:
        selected(*with_stage("exact_search")),
    output:
        optima="results/{dataset}/stages/exact/optima.tsv",
        panels="results/{dataset}/stages/exact/panels.tsv",
    log:
        "logs/{dataset}/exact_search.log",
    conda:
        "../../envs/fewgenes.yaml"
    threads: 2
    resources:
        **needs(copies=6, minutes=60, per_100_mb=0),
    params:
        library=library("exact_search"),
        procedure=procedure(*with_stage("exact_search"), keys={"cv", "max_samples", "C", "gamma"}),
        max_size=SETTINGS.exact.max_size,
        seed=SETTINGS.seed,
    script:
        "../../scripts/exact_search.py"
