"""Sample sheets matched to a matrix by name, never by position."""

from itertools import islice

from fewgenes.errors import InputError
from fewgenes.findings import Findings
from fewgenes.phrases import counted, listing
from fewgenes.readers.grid import Texts
from fewgenes.readers.matrix import counts_rows
from fewgenes.readers.sheet import Sheet
from fewgenes.readers.words import loosely, names_ids, repeats
from fewgenes.settings.dataset import Source


def join_sheets(samples: list[str], sheets: list[Sheet], spec: Source, found: Findings) -> Texts:
    """The sheets' columns in the order of `samples`, blank for a sample that no sheet has."""
    loose = set(map(loosely, samples)) - {""}
    traits: Texts = {}
    unmatched = set(range(len(samples)))
    for sheet in sheets:
        columns = sheet.columns(lambda cell: loosely(cell) in loose, spec.traits)
        key = _id_column(samples, columns)
        ids, rows = columns[key], _match(samples, columns[key])
        if not rows:
            raise InputError(
                f"{sheet.place} has none of the matrix's sample ids, such as {listing(samples[:3])}. Its "
                f"first column has {listing(ids[:3])}. If the matrix was read the wrong way round, set "
                "`orientation`."
            )
        if repeated := repeats(filter(None, ids)):
            raise InputError(f"{sheet.place}, column {key}: sample ids are repeated: {listing(repeated)}.")
        if renamed := [f"{samples[s]} = {ids[row]}" for s, row in rows.items() if samples[s] != ids[row]]:
            found.warn(
                "respelt_samples",
                f"{sheet.place}: matched {counted(len(renamed), 'id')} one to one despite R's spelling or "
                f"the letter case: {listing(renamed, 3)}.",
            )
        used = set(rows.values())
        if extra := [name for row, name in enumerate(ids) if name and row not in used]:
            found.note(
                "unused_rows", f"{sheet.place}: {counted(len(extra), 'row')} not in the matrix: {listing(extra)}."
            )
        unmatched -= rows.keys()
        for name, cells in columns.items():
            trait = traits.setdefault(name, [""] * len(samples))
            for sample, row in rows.items():
                if trait[sample] and cells[row] not in ("", trait[sample]) and name != key:
                    raise InputError(f"{sheet.place}: an earlier sheet gives {samples[sample]} another {name}.")
                trait[sample] = trait[sample] or cells[row]
    if unmatched:
        absent = [samples[sample] for sample in sorted(unmatched)]
        found.warn("not_in_sheet", f"{counted(len(absent), 'sample')} not in the sample sheet: {listing(absent)}.")
    return traits


def _id_column(samples: list[str], columns: Texts) -> str:
    """The column that matches most samples. One headed as ids comes before row numbers that match too."""
    wanted = set(samples)
    matches = {name: len(wanted.intersection(cells)) for name, cells in columns.items()}
    if max(matches.values()) < len(wanted):
        matches |= {name: len(_match(samples, cells)) for name, cells in islice(columns.items(), 30)}
    best = max(matches, key=lambda name: (matches[name], names_ids(name)))
    named = [name for name in matches if names_ids(name) and 2 * matches[name] > matches[best]]
    return named[0] if named and counts_rows(best, columns[best]) else best


def _match(samples: list[str], ids: list[str]) -> dict[int, int]:
    """Sample -> row, by equal ids, and then by loosely equal ones that have only each other."""
    exact = {name: row for row, name in enumerate(ids) if name}
    rows = {sample: exact[name] for sample, name in enumerate(samples) if name in exact}
    if len(rows) < len(samples):
        theirs, ours = ([loosely(name) for name in names] for names in (exact, samples))
        clashing = {*repeats(theirs), *repeats(ours)}
        loose = {key: row for key, row in zip(theirs, exact.values(), strict=True) if key not in clashing}
        rows |= {sample: loose[key] for sample, key in enumerate(ours) if key in loose}
    return rows
