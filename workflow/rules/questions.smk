rule signatures:
    """Is it better than the published signature?"""
    input:
        cohort=rules.settle_genes.output.cohort,
        folds=rules.folds.output[0],
    output:
        predictions="results/{dataset}/evaluation/jobs/signatures.tsv",
        signatures="results/{dataset}/evaluation/signatures.tsv",
    log:
        "logs/{dataset}/signatures.log",
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=8, minutes=60, per_100_mb=60),
    params:
        library=library("signatures"),
        procedure=lambda w: procedure(SETTINGS.primary, w),
        seed=SETTINGS.seed,
    script:
        "../../scripts/signatures.py"


rule covariates:
    """Do the genes add anything to age and grade?"""
    input:
        cohort=rules.settle_genes.output.cohort,
        folds=rules.folds.output[0],
    output:
        predictions="results/{dataset}/evaluation/jobs/covariates.tsv",
        patients="results/{dataset}/evaluation/patients.tsv",
    log:
        "logs/{dataset}/covariates.log",
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=8, minutes=60, per_100_mb=60),
    params:
        library=library("covariates"),
        procedure=lambda w: procedure(next(iter(METHODS)), w),
        seed=SETTINGS.seed,
    script:
        "../../scripts/covariates.py"


rule learning_curve:
    """Would more patients help?"""
    input:
        cohort=rules.settle_genes.output.cohort,
        folds=rules.folds.output[0],
    output:
        learning_curve="results/{dataset}/evaluation/learning_curve.tsv",
    log:
        "logs/{dataset}/learning_curve.log",
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=8, minutes=60, per_100_mb=60),
    params:
        library=library("learning_curve"),
        procedure=procedure(SETTINGS.primary),
        seed=SETTINGS.seed,
    script:
        "../../scripts/learning_curve.py"
