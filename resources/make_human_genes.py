"""Write human_genes.tsv.gz from the database of Bioconductor's org.Hs.eg.db.

apt-get download r-bioc-org.hs.eg.db && dpkg -x r-bioc-org.hs.eg.db_*.deb package
python resources/make_human_genes.py package/usr/lib/R/site-library/org.Hs.eg.db/extdata/org.Hs.eg.sqlite
"""

import gzip
import sqlite3
import sys
from collections import defaultdict
from pathlib import Path

database = sqlite3.connect(sys.argv[1])
genes = database.execute(
    "SELECT _id, gene_id, symbol FROM genes JOIN gene_info USING (_id) JOIN genetype USING (_id) "
    "WHERE gene_type != 'biological-region' ORDER BY CAST(gene_id AS INTEGER)"
).fetchall()
symbols = {symbol for _, _, symbol in genes}


def unambiguous(table: str, column: str) -> dict[int, list[str]]:
    """By gene, the names that no other gene has, as a name of this kind or as its symbol."""
    names = defaultdict(list)
    for name, gene in database.execute(
        f"SELECT {column}, MIN(_id) FROM {table} GROUP BY {column} HAVING COUNT(DISTINCT _id) = 1 ORDER BY {column}"
    ):
        if name not in symbols and not name.isdigit() and not set(name) & set(" |"):
            names[gene].append(name)
    return names


ensembl, aliases = unambiguous("ensembl", "ensembl_id"), unambiguous("alias", "alias_symbol")
rows = [("entrez", "symbol", "other_ids")]
rows += [(entrez, symbol, "|".join(ensembl[gene] + aliases[gene])) for gene, entrez, symbol in genes]
text = "".join("\t".join(row) + "\n" for row in rows)
Path(__file__).with_name("human_genes.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
print(len(genes), "genes of", *database.execute("SELECT value FROM metadata WHERE name = 'EGSOURCEDATE'").fetchone())
