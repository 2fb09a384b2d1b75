rule papers_study:
    """Read a study as any dataset. Its genes stay in file order, and the papers name them by position."""
    input:
        lambda w: study_files(w.study),
    output:
        cohort="results/papers/{study}/cohort.npz",
        check="results/papers/{study}/check.json",
    log:
        "logs/papers/{study}/prepare.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=12),
    params:
        library=library("prepare"),
        parts=lambda w: {"": {"study": w.study, "group": "none"}},
        limits=[None, None],
        folds=2,
    script:
        "../../scripts/prepare.py"


rule papers_sun:
    """Sun et al.: Bhattacharyya ranking, then PCA, FA or ICA, then Fisher's discriminant."""
    input:
        "results/papers/leukemia/cohort.npz",
    output:
        components="results/papers/components.tsv",
        sun_table1="results/papers/sun_table1.tsv",
        sun_table2="results/papers/sun_table2.tsv",
        sun_scores="results/papers/sun_scores.tsv",
        sun_shares="results/papers/sun_shares.tsv",
        sun_loadings="results/papers/sun_loadings.tsv",
    log:
        "logs/papers/sun.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=6),
    params:
        library=library("papers_sun"),
        settings=dict(SETTINGS.components),
        published=PUBLISHED["sun"],
        seed=SETTINGS.seed,
    script:
        "../../scripts/papers_sun.py"


rule papers_curves:
    """Agrawal & Bala's first phase: the search score of the top 1 to 200 genes."""
    input:
        cohort=rules.papers_study.output.cohort,
    output:
        "results/papers/{study}/curves.tsv",
    log:
        "logs/papers/{study}/curves.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=6),
    params:
        library=library("papers_curves"),
        settings=lambda w: study_settings(w.study),
        measures=MEASURES,
        seed=SETTINGS.seed,
    script:
        "../../scripts/papers_curves.py"


rule papers_ga_svm:
    """Their second phase: the GA's runs under one protocol."""
    input:
        cohort=rules.papers_study.output.cohort,
    output:
        "results/papers/{study}/runs/{protocol}-{measure}.tsv",
    log:
        "logs/papers/{study}/{protocol}-{measure}.log",
    wildcard_constraints:
        protocol="paper|honest|logged|shuffled|same_size",
    conda:
        "../../envs/fewgenes.yaml"
    threads: min(5, SETTINGS.ga_svm.runs)
    resources:
        **needs(copies=6, minutes=60, per_100_mb=0),
    params:
        library=library("papers_ga_svm"),
        settings=lambda w: {**study_settings(w.study), "measure": w.measure},
        seeds=lambda w: study_seeds(w.study),
        size=lambda w: published_size(w.study),
        seed=SETTINGS.seed,
    script:
        "../../scripts/papers_ga_svm.py"


rule papers_exact:
    """Every optimal panel under the paper's protocol."""
    input:
        cohort=rules.papers_study.output.cohort,
    output:
        "results/papers/{study}/optimal_panels.tsv",
    log:
        "logs/papers/{study}/exact.log",
    conda:
        "../../envs/fewgenes.yaml"
    threads: 4
    resources:
        **needs(copies=6, minutes=60, per_100_mb=0),
    params:
        library=library("papers_exact"),
        settings=lambda w: study_settings(w.study),
        max_size=SETTINGS.exact.max_size or 1,
        seed=SETTINGS.seed,
    script:
        "../../scripts/papers_exact.py"


rule papers_tables:
    """Their tables, with the published values beside ours."""
    input:
        cohorts=expand(rules.papers_study.output.cohort, study=STUDIES),
        optimal=expand(rules.papers_exact.output, study=STUDIES),
        runs=list(papers_runs(rules.papers_ga_svm.output[0])),
    output:
        ga_svm="results/papers/ga_svm.tsv",
        side_by_side="results/papers/side_by_side.tsv",
        exact="results/papers/exact.tsv",
        agrawal_bala_table1="results/papers/agrawal_bala_table1.tsv",
        agrawal_bala_table2="results/papers/agrawal_bala_table2.tsv",
        agrawal_bala_table3="results/papers/agrawal_bala_table3.tsv",
        agrawal_bala_table4="results/papers/agrawal_bala_table4.tsv",
        agrawal_bala_table5="results/papers/agrawal_bala_table5.tsv",
    log:
        "logs/papers/tables.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=6),
    params:
        library=library("papers_tables"),
        settings=lambda w: {study: study_settings(study) for study in STUDIES},
        published=PUBLISHED["agrawal_bala"],
        seed=SETTINGS.seed,
    script:
        "../../scripts/papers_tables.py"
