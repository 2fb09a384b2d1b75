"""TCGA's barcodes of different lengths. A shorter one names the patient, sample or vial that a longer one is from."""

import re
from collections import defaultdict

from fewgenes.readers.words import TCGA_BARCODE

PATIENT_LENGTH = len("TCGA-A6-2671")


def standard(name: str) -> str:
    """In capitals and with hyphens, or '' if it is no barcode."""
    return re.sub("[._]", "-", name.upper()) if TCGA_BARCODE(name) else ""


def is_patient(name: str) -> bool:
    return len(standard(name)) == PATIENT_LENGTH


def is_normal(name: str) -> bool:
    """Sample types 10 to 19 are normal tissue or blood, and 20 to 29 are controls."""
    barcode = TCGA_BARCODE(name)
    return bool(barcode and barcode[2] and 10 <= int(barcode[2]) < 30)


def match_barcodes(samples: list[str], ids: list[str]) -> dict[int, int]:
    """Sample -> row: the longest id that its barcode starts with, or else the only one that starts with its barcode.

    A patient's barcode in the matrix stands for the tumour.
    """
    by_patient = defaultdict(list)
    for row, barcode in enumerate(map(standard, ids)):
        if barcode:
            by_patient[barcode[:PATIENT_LENGTH]].append((barcode, row))
    rows = {}
    for sample, barcode in enumerate(map(standard, samples)):
        related = by_patient.get(barcode[:PATIENT_LENGTH], [])
        longer = [row for it, row in related if it.startswith(barcode) and is_normal(it) == is_normal(barcode)]
        if shorter := [(len(it), row) for it, row in related if barcode.startswith(it)]:
            rows[sample] = max(shorter)[1]
        elif len({standard(ids[row]) for row in longer}) == 1:
            rows[sample] = longer[0]
    return rows
