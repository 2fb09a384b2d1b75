rule ga_svm:
    """Evolve panels of the selected genes, scored by cross-validation within the training samples."""
    input:
        selected("ga_svm"),
    output:
        panels="results/{dataset}/stages/ga_svm/panels.tsv",
        history="results/{dataset}/stages/ga_svm/history.tsv",
    log:
        "logs/{dataset}/ga_svm.log",
    conda:
        "../../envs/fewgenes.yaml"
    threads: min(8, SETTINGS["ga_svm"]["runs"])
    resources:
        mem_mb=memory(6),
        runtime=minutes(60, 0),
    params:
        library=library("analysis"),
        settings=SETTINGS["ga_svm"],
        seed=SETTINGS["seed"],
    script:
        "../../scripts/ga_svm.py"


rule exact_search:
    """Score every small subset of the same genes, on the same folds as the GA."""
    input:
        selected("ga_svm"),
    output:
        optima="results/{dataset}/stages/exact/optima.tsv",
        panels="results/{dataset}/stages/exact/panels.tsv",
    log:
        "logs/{dataset}/exact_search.log",
    conda:
        "../../envs/fewgenes.yaml"
    threads: 2
    resources:
        mem_mb=memory(6),
        runtime=minutes(60, 0),
    params:
        library=library("analysis"),
        settings={key: SETTINGS["ga_svm"][key] for key in ("cv", "max_samples", "C", "gamma")},
        max_size=SETTINGS["exact"]["max_size"],
        seed=SETTINGS["seed"],
    script:
        "../../scripts/exact_search.py"
