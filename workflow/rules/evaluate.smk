rule folds:
    """Draw the outer folds, which all methods share."""
    input:
        cohort=rules.settle_genes.output.cohort,
    output:
        "results/{dataset}/evaluation/folds.tsv",
    log:
        "logs/{dataset}/folds.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=2),
    params:
        library=library("folds"),
        folds=SETTINGS.evaluation.folds,
        repeats=SETTINGS.evaluation.repeats,
        seed=SETTINGS.seed,
    script:
        "../../scripts/folds.py"


rule evaluate:
    """Refit every step of one method in each of some folds, and call the held-out samples."""
    input:
        cohort=rules.settle_genes.output.cohort,
        folds=rules.folds.output[0],
    output:
        predictions="results/{dataset}/evaluation/jobs/{method}-{job}-of-{jobs}/predictions.tsv",
        genes="results/{dataset}/evaluation/jobs/{method}-{job}-of-{jobs}/genes.tsv",
        sizes="results/{dataset}/evaluation/jobs/{method}-{job}-of-{jobs}/sizes.tsv",
    log:
        "logs/{dataset}/evaluate/{method}-{job}-of-{jobs}.log",
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=6, minutes=60, per_100_mb=30),
    params:
        library=library("evaluate"),
        procedure=lambda w: procedure(w.method, w, ships=w.method == SETTINGS.primary),
        by_size=lambda w: w.method == SETTINGS.primary,
        seed=SETTINGS.seed,
    script:
        "../../scripts/evaluate.py"


rule permute:
    """Cross-validate the primary method on some shuffles of the labels."""
    input:
        cohort=rules.settle_genes.output.cohort,
    output:
        "results/{dataset}/evaluation/jobs/permutations-{job}-of-{jobs}.tsv",
    log:
        "logs/{dataset}/permute/{job}-of-{jobs}.log",
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=6, minutes=120, per_100_mb=30),
    params:
        library=library("permute"),
        procedure=procedure(SETTINGS.primary),
        folds=SETTINGS.evaluation.folds,
        shuffles=SETTINGS.permutation.count,
        seed=SETTINGS.seed,
    script:
        "../../scripts/permute.py"


rule other_site:
    """Call each site by a model of the other sites."""
    input:
        cohort=rules.settle_genes.output.cohort,
    output:
        "results/{dataset}/evaluation/other_site.tsv",
    log:
        "logs/{dataset}/other_site.log",
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=6, minutes=30, per_100_mb=30),
    params:
        library=library("other_site"),
        procedure=lambda w: procedure(SETTINGS.primary, w, ships=True),
        seed=SETTINGS.seed,
    script:
        "../../scripts/other_site.py"


rule summarise:
    """Merge the jobs' tables, and work out the verdict for summary.json and model.json."""
    input:
        cohort=rules.settle_genes.output.cohort,
        findings=rules.settle_genes.output.findings,
        other_site=rules.other_site.output[0],
        model="results/{dataset}/stages/model.json",
        external="results/{dataset}/external.json",
        predictions=evaluation_files(rules.evaluate.output.predictions),
        more_predictions=lambda w: [path for name, path in question_files(w) if name == "predictions"],
        answers=lambda w: [path for name, path in question_files(w) if name != "predictions"],
        genes=evaluation_files(rules.evaluate.output.genes),
        sizes=evaluation_files(rules.evaluate.output.sizes),
        null=job_files(rules.permute.output[0], SETTINGS.permutation.jobs),
    output:
        model="results/{dataset}/model.json",
        summary="results/{dataset}/summary.json",
        predictions="results/{dataset}/evaluation/predictions.tsv",
        genes="results/{dataset}/evaluation/genes.tsv",
        methods="results/{dataset}/evaluation/methods.tsv",
        sizes="results/{dataset}/evaluation/sizes.tsv",
        frequency="results/{dataset}/evaluation/frequency.tsv",
        errors="results/{dataset}/evaluation/errors.tsv",
        permutations="results/{dataset}/evaluation/permutations.tsv",
    log:
        "logs/{dataset}/summarise.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=3),
    params:
        library=library("summarise"),
        fallback=SETTINGS.fallback,
        questions=lambda w: DATASETS[w.dataset].model_dump(include={"decision", "sample_size"}),
    script:
        "../../scripts/summarise.py"
