report: "../report/workflow.rst"


rule figures:
    """Each figure as PNG and SVG, with the table behind it."""
    input:
        unpack(result_files),
    output:
        png=[figure_file("results/{dataset}", entry, "{dataset}") for entry in FIGURES],
        others=[f"results/{{dataset}}/figures/{e.stem}.{kind}" for e in FIGURES for kind in ("svg", "tsv")],
    log:
        "logs/{dataset}/figures.log",
    conda:
        "../../envs/fewgenes.yaml"
    threads: 4
    resources:
        **needs(copies=4),
    params:
        library=library("figures"),
        entries=list(map(tuple, FIGURES)),
    script:
        "../../scripts/figures.py"


rule report:
    """The whole answer in one offline page, and the record of what it was made from."""
    input:
        unpack(result_files),
        figures=rules.figures.output.png,
        embedded=rules.figures.output.others,
        check=rules.prepare.output.check,
        findings=rules.settle_genes.output.findings,
        validation=validation_files(rules.prepare_validation.output.check),
        sources=lambda w: list(map(without_braces, source_paths(w))),
    output:
        page=report(
            "results/{dataset}/report.html",
            caption="../report/report.rst",
            category="Reports",
            labels={"report": "{dataset}"},
        ),
        provenance="results/{dataset}/provenance.json",
    log:
        "logs/{dataset}/report.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=2),
    params:
        library=library("report"),
        entries=list(map(tuple, FIGURES)),
        captions=lambda w: captions(FIGURES),
        config=dataset_config,
        sources=source_paths,
        version=snakemake_package.__version__,
    script:
        "../../scripts/report.py"


rule papers_figures:
    """Both papers' figures, redrawn."""
    input:
        unpack(papers_tables),
    output:
        png=[figure_file("results/papers", entry, "papers") for entry in PAPERS_FIGURES],
        others=[f"results/papers/figures/{e.stem}.{kind}" for e in PAPERS_FIGURES for kind in ("svg", "tsv")],
    log:
        "logs/papers/figures.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    threads: 4
    resources:
        **needs(copies=6),
    params:
        library=library("papers_figures"),
        entries=list(map(tuple, PAPERS_FIGURES)),
    script:
        "../../scripts/papers_figures.py"


rule papers_report:
    """The reproduction in one offline page."""
    input:
        unpack(papers_tables),
        figures=rules.papers_figures.output.png,
        embedded=rules.papers_figures.output.others,
        sources=[path for study in STUDIES for path in study_files(study)],
    output:
        page=report(
            "results/papers/report.html",
            caption="../report/papers_report.rst",
            category="Reports",
            labels={"report": "papers"},
        ),
        provenance="results/papers/provenance.json",
    log:
        "logs/papers/report.log",
    localrule: True
    conda:
        "../../envs/fewgenes.yaml"
    resources:
        **needs(copies=6),
    params:
        library=library("papers_report"),
        entries=list(map(tuple, PAPERS_FIGURES)),
        captions=lambda w: captions(PAPERS_FIGURES),
        config=lambda w: SETTINGS.model_dump(include={"seed", "papers", "ga_svm", "exact", "components"}),
        citations=[CATALOGUE[study]["citation"] for study in STUDIES],
        version=snakemake_package.__version__,
    script:
        "../../scripts/papers_report.py"
