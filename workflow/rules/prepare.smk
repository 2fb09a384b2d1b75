rule prepare:
    """Read a dataset's files into one cohort, and check it."""
    input:
        cohort_files,
    output:
        cohort="results/{dataset}/cohort.npz",
        check="results/{dataset}/check.json",
    log:
        "logs/{dataset}/prepare.log",
    conda:
        "../../envs/fewgenes.yaml"
    threads: 1
    resources:
        mem_mb=memory(12),
        runtime=minutes(10, 10),
    params:
        library=library("inputs"),
        spec=cohort_spec,
        stamps=file_stamps,
        study=lambda w: CATALOGUE.get(DATASETS[w.dataset].get("study")),
        folds=SETTINGS["evaluation"]["folds"],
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
    threads: 1
    resources:
        mem_mb=memory(12),
        runtime=minutes(10, 10),
    params:
        library=library("inputs"),
        spec=cohort_spec,
        stamps=file_stamps,
    script:
        "../../scripts/prepare_validation.py"


rule checked:
    """Long steps wait for this. They take it as ancient, so that a new validation cohort does not rerun them."""
    input:
        rules.prepare.output.check,
        validation_files(rules.prepare_validation.output.check),
    output:
        touch("results/{dataset}/stages/checked"),
    localrule: True
