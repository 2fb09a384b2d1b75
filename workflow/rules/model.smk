rule final_model:
    """Fit the primary method to all the training samples, at the size that its folds chose."""
    input:
        cohort=rules.settle_genes.output.cohort,
        folds=evaluation_files(rules.evaluate.output.predictions, SETTINGS.compared[:1]),
    output:
        model="results/{dataset}/stages/model.json",
        stand_ins="results/{dataset}/stand_ins.tsv",
        effects="results/{dataset}/effects.tsv",
        assay="results/{dataset}/assay.tsv",
    log:
        "logs/{dataset}/final_model.log",
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=8, minutes=30),
    params:
        library=library("final_model"),
        procedure=lambda w: procedure(SETTINGS.primary, w, ships=True),
        seed=SETTINGS.seed,
    script:
        "../../scripts/final_model.py"


rule score_external:
    """Call the test split and each validation cohort, once, from the stored model alone."""
    input:
        cohort=rules.settle_genes.output.cohort,
        model=rules.final_model.output.model,
        validation=validation_files(rules.prepare_validation.output.cohort),
    output:
        scores="results/{dataset}/external.json",
        predictions="results/{dataset}/external_predictions.tsv",
    log:
        "logs/{dataset}/score_external.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=6),
    params:
        library=library("score_external"),
        align=lambda w: {name: spec.align for name, spec in DATASETS[w.dataset].validation.items()},
    script:
        "../../scripts/score_external.py"
