rule prepare:
    """Read a dataset's files into one cohort, and check it."""
    input:
        cohort_files,
    output:
        cohort="results/{dataset}/stages/as_read.npz",
        check="results/{dataset}/check.json",
    log:
        "logs/{dataset}/prepare.log",
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=12, size_mb=held_at_once_mb),
    params:
        library=library("prepare"),
        parts=cohort_keys,
        limits=[SETTINGS.normalise.floor, SETTINGS.normalise.ceiling],
        folds=SETTINGS.evaluation.folds,
    script:
        "../../scripts/prepare.py"


rule prepare_validation:
    """Read a validation cohort, and check it against the training samples."""
    input:
        files=cohort_files,
        training=rules.prepare.output.cohort,
    output:
        cohort="results/{dataset}/validation/{cohort}/cohort.npz",
        check="results/{dataset}/validation/{cohort}/check.json",
    log:
        "logs/{dataset}/prepare_validation/{cohort}.log",
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=12),
    params:
        library=library("prepare_validation"),
        spec=lambda w: cohort_keys(w)[""],
        patients=lambda w: DATASETS[w.dataset].model_dump(include={"group", "group_pattern"}),
    script:
        "../../scripts/prepare_validation.py"


rule settle_genes:
    """The cohort that every method is given. Long steps thus wait until all the files have been checked."""
    input:
        cohort=rules.prepare.output.cohort,
        check=rules.prepare.output.check,
        validation=validation_files(rules.prepare_validation.output.cohort),
        lists=lambda w: list(map(without_braces, gene_list_paths(w))),
    output:
        cohort="results/{dataset}/cohort.npz",
        findings="results/{dataset}/stages/findings.json",
    log:
        "logs/{dataset}/settle_genes.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=3),
    params:
        library=library("settle_genes"),
        lists=gene_lists,
        positive=lambda w: DATASETS[w.dataset].decision.positive,
        validation=lambda w: list(DATASETS[w.dataset].validation),
    script:
        "../../scripts/settle_genes.py"
