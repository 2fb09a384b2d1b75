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
    resources:
        **needs(copies=12),
    params:
        library=library("prepare"),
        spec=cohort_spec,
        study=lambda w: CATALOGUE.get(DATASETS[w.dataset].study),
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
        spec=cohort_spec,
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
