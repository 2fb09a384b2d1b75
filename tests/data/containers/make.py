"""Writes the cohort of make.R with anndata and pandas, which need an environment of their own."""

import anndata
import numpy as np
import pandas as pd
from scipy import sparse

counts = 100 * np.arange(1, 13) + np.arange(1, 7)[:, None]
samples = pd.DataFrame(
    {"subtype": ["bénin", "B"] * 3, "age": pd.array([50, None, 61, 62, 63, 64])}, [f"S{i}" for i in range(1, 7)]
)
genes = pd.DataFrame({"symbol": [f"SYM{i}" for i in range(1, 13)]}, [f"G{i}" for i in range(1, 13)])
anndata.AnnData(counts, samples, genes).write_h5ad("dense.h5ad")
layers = {"counts": sparse.csc_matrix(counts)}
anndata.AnnData(sparse.csr_matrix(np.log2(counts)), samples, genes, layers=layers).write_h5ad("layers.h5ad")
table = pd.DataFrame(counts, samples.index, genes.index)
table.T.to_parquet("by_gene.parquet")
table.assign(subtype=samples["subtype"].astype("category")).rename_axis("sample").to_parquet("by_sample.parquet")
samples.to_parquet("samples.parquet")
