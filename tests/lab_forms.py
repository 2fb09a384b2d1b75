"""Writers of the formats that hold counts or cycles, and of the binary ones. They share no code with the readers."""

import h5py
import numpy as np
import pandas as pd
import polars as pl
import rdata

from saved_forms import Toy, as_text, write


def counts(samples=8, genes=30, seed=0):
    toy = Toy.random(samples, genes, seed)
    toy.values = np.random.default_rng(seed).integers(0, 5000, (samples, genes))
    return toy


def _each(toy, folder, name, content):
    """A file for each sample, from its pairs of gene and count."""
    for sample, values in zip(toy.samples, toy.values.tolist(), strict=True):
        path = folder / name.format(sample)
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path, content(list(zip(toy.genes, values, strict=True)), sample))
    return _with_sheet(toy, folder, str(folder / name.format("*")))


def _with_sheet(toy, folder, expression):
    return {"expression": expression, "samples": write(folder / "samples.tsv", toy.sheet()), "label": "subtype"}


def salmon(toy, folder):
    header = ["Name", "Length", "EffectiveLength", "TPM", "NumReads"]
    return _each(toy, folder, "{}/quant.sf", lambda pairs, _: [header, *([g, 900, 750.5, 1.25, n] for g, n in pairs)])


def kallisto(toy, folder):
    header = ["target_id", "length", "eff_length", "est_counts", "tpm"]
    rows = lambda pairs, _: [header, *([g, 900, 750.5, n, 1.25] for g, n in pairs)]  # noqa: E731
    return _each(toy, folder, "{}/out/abundance.tsv.gz", rows)


def rsem(toy, folder):
    def rows(pairs, _):
        header = ["gene_id", "transcript_id(s)", "length", "effective_length", "expected_count", "TPM", "FPKM"]
        return [header, *([gene, "T1,T2", 900, 750.5, f"{count:.2f}", 1.25, 2.5] for gene, count in pairs)]

    return _each(toy, folder, "{}.genes.results", rows)


def _star_rows(pairs):
    totals = [[f"N_{kind}", 90000, 90000, 90000] for kind in ("unmapped", "multimapping", "noFeature", "ambiguous")]
    return [*totals, *([gene, count, 1, count + 2] for gene, count in pairs)]


def star(toy, folder):
    return _each(toy, folder, "{}_ReadsPerGene.out.tab", lambda pairs, _: _star_rows(pairs))


def gdc(toy, folder):
    def rows(pairs, _):
        header = ["gene_id", "gene_name", "gene_type", "unstranded", "stranded_first", "stranded_second"]
        body = [
            [
                gene,
                *(
                    ["", "", *three, "", "", ""]
                    if gene[:2] == "N_"
                    else [f"Sym{gene}", "lncRNA", *three, 1.5, 2.5, 3.5]
                ),
            ]
            for gene, *three in _star_rows(pairs)
        ]
        return [
            ["# gene-model: GENCODE v36"],
            [*header, "tpm_unstranded", "fpkm_unstranded", "fpkm_uq_unstranded"],
            *body,
        ]

    return _each(toy, folder, "{}.rna_seq.augmented_star_gene_counts.tsv", rows)


def htseq(toy, folder):
    return _each(toy, folder, "{}.htseq.counts", lambda pairs, _: [*pairs, ["__no_feature", 90000]])


def featurecounts(toy, folder):
    def rows(pairs, sample):
        header = ["Geneid", "Chr", "Start", "End", "Strand", "Length", f"/bam/{sample}/Aligned.sortedByCoord.out.bam"]
        return [
            ["# Program:featureCounts v2.0.3"],
            header,
            *([g, "1;1", "5;90", "40;200", "+;+", 147, n] for g, n in pairs),
        ]

    return _each(toy, folder, "run{}.txt", rows)


def _probes(genes):
    kinds = ["Housekeeping", *["Endogenous"] * len(genes)]
    return [[kind, gene, "NM_1.1"] for kind, gene in zip(kinds, genes, strict=False)]


def rcc(toy, folder):
    def text(pairs, sample):
        probes = [[*probe, count] for probe, (_, count) in zip(_probes(toy.genes), pairs, strict=True)]
        controls = [["Positive", "POS_A(128)", "ERCC_00117.1", 30000], ["Negative", "NEG_A(0)", "ERCC_00096.1", 4]]
        sections = {
            "Header": [["FileVersion", 1.7], ["SoftwareVersion", "4.0.0.3"]],
            "Sample_Attributes": [["ID", f"tube {sample}"], ["Owner", ""], ["Date", 20240131]],
            "Lane_Attributes": [["ID", 3], ["FovCount", 555], ["CartridgeID", "C1"]],
            "Code_Summary": [["CodeClass", "Name", "Accession", "Count"], *probes, *controls],
            "Messages": [],
        }
        return "".join(f"<{name}>\n{as_text(rows, ',')}</{name}>\n\n" for name, rows in sections.items())

    return _each(toy, folder, "{}.RCC", text)


def nanostring(toy, folder):
    rows = [["Code Class", "Name", "Accession", *toy.samples], ["Positive", "POS_A", "E1", *[30000] * len(toy.samples)]]
    rows += [[*probe, *cells] for probe, cells in zip(_probes(toy.genes), toy.cells(), strict=True)]
    return _with_sheet(toy, folder, write(folder / "counts.csv", rows))


def wells(toy):
    """Two wells of each sample and target, whose mean is the toy's value, and a control."""
    rows = [["Well", "Sample Name", "Target Name", "Task", "CT", "Ct Mean"], [0, "", toy.genes[0], "NTC", 38.5, ""]]
    for sample, values in zip(toy.samples, toy.values.tolist(), strict=True):
        for gene, ct in zip(toy.genes, values, strict=True):
            rows += [[len(rows), sample, gene, "UNKNOWN", round(ct + error, 4), ct] for error in (-0.25, 0.25)]
    return rows


def qpcr(toy, folder):
    return _with_sheet(toy, folder, write(folder / "results.csv", wells(toy)))


def parquet(toy, folder):
    pl.DataFrame({"gene": toy.genes} | dict(zip(toy.samples, toy.values, strict=True))).write_parquet(
        folder / "x.parquet"
    )
    return _with_sheet(toy, folder, str(folder / "x.parquet"))


def rds(toy, folder):
    frame = pd.DataFrame(toy.values.T.astype(float), pd.Index(toy.genes, dtype=object), toy.samples)
    rdata.write_rds(folder / "x.rds", frame)
    return _with_sheet(toy, folder, str(folder / "x.rds"))


def h5ad(toy, folder):
    with h5py.File(folder / "x.h5ad", "w") as store:
        store["X"], store["obs/_index"], store["var/_index"] = toy.values, toy.samples, toy.genes
        store["obs/subtype"] = toy.labels
        store["obs"].attrs.update({"_index": "_index", "column-order": ["subtype"]})
        store["var"].attrs["_index"] = "_index"
    return {"expression": str(folder / "x.h5ad")}


SAMPLE_FILES = [salmon, kallisto, rsem, star, gdc, htseq, featurecounts, rcc]
CONTAINERS = [parquet, rds, h5ad]
COUNT_FORMATS = [*SAMPLE_FILES, nanostring, *CONTAINERS]
