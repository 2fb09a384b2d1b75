rule final_model:
    """Fit the primary method to all the training samples."""
    input:
        cohort=rules.prepare.output.cohort,
        checked=ancient("results/{dataset}/stages/checked"),
    output:
        model="results/{dataset}/model.json",
        stand_ins="results/{dataset}/stand_ins.tsv",
    log:
        "logs/{dataset}/final_model.log",
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=8, minutes=30),
    params:
        library=library("final_model"),
        procedure=procedure(SETTINGS.primary),
        seed=SETTINGS.seed,
    script:
        "../../scripts/final_model.py"


rule score_external:
    """Call the test split and each validation cohort, once, from model.json alone."""
    input:
        cohort=rules.prepare.output.cohort,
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
