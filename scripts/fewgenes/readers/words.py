"""What the usual names of rows and columns mean. Letter case never matters."""

import re
from collections import Counter
from collections.abc import Callable, Iterable


def _words(pattern: str) -> Callable[[str], re.Match[str] | None]:
    """In `pattern`, a space stands for any way to join two words."""
    return re.compile("#? ?(?:" + pattern.replace(" ", "[ _.-]*") + r")\.?", re.IGNORECASE).fullmatch


_ID = "(?:ids?|identifier|names?|accession(?: number)?|number|no)"
_GENE = "(?:genes?|probes?(?: set)?|features?|transcript|protein|ensembl|entrez|image|clone|target(?= id))"

GENE_ID = _words(f"{_GENE}(?: gene)?(?: {_ID})?|id ref|(?:gene |hugo |hgnc )?symbol")
SAMPLE_ID = _words(f"(?:samples?|patient|subject|specimen|case|array|run)(?: {_ID})?|barcode")
ANY_ID = _words(f"{_ID}|index|row names|unnamed: 0")
SYMBOL = _words(".*symbols?|(?:external )?gene name")
DESCRIPTION = _words(".*descriptions?|(?:gene )?title|annotation|product")
GENE_DETAIL = _words(
    "chr(?:om(?:osome)?)?|seqnames|start|end|strand|width|(?:gene |eff(?:ective)? )?length|gweight|"
    "(?:gene )?biotype|entrez(?: gene)?(?: id)?"
)
LABEL = _words("class(?:es)?|labels?")
PATIENT = _words(
    f" (?:bcr )?(?:patient|individual|donor|subject|participant|case|person)s?(?: submitter)?(?: {_ID}| barcode| code)?"
)
BATCH = _words(
    "(?:(?:seq(?:uencing)?|library|lib|prep|array|hyb|scan|processing|extraction|experimental|study|clinical|collection|"
    "recruit(?:ment|ing)) )?(?:batch|plate|run|lane|flow "
    "cell|site|cent(?:er|re)|lab(?:oratory)?|hospital|institut(?:e|ion)|study|cohort|data "
    f"set|platform|instrument|sequencer)(?: {_ID}| code)?|(?:scan|hyb(?:ridi[sz]ation)?|run) date"
)
ANATOMY = re.compile(
    "abdom|adrenal|ascit|bladder|blood|bone|bowel|brain|breast|c(?:a?e)cum|cerebell|cervi|colon|cortex|distal|duoden|"
    "gastr|head|heart|ile(?:um|al)|kidney|laryn|left|liver|lobe|lung|lymph|marrow|metasta|muscle|neck|node|normal|"
    "o?esophag|omentum|oral|ovar|pancrea|pelvi|peritone|pharyn|pleura|primary|prostate|proximal|rect(?:um|al)|right|"
    "sigmoid|skin|spleen|stomach|testis|thyroid|tissue|tongue|tonsil|tumou?r|uter",
    re.IGNORECASE,
).search
TCGA_BARCODE = re.compile(r"(TCGA[-._]\w\w[-._]\w{4})(?:[-._](\d\d)([A-Z])?(?:[-._].*)?)?", re.IGNORECASE).fullmatch
"""The patient, the type of sample, and the vial."""
# No gene has one of these names. `set` is absent since SET is a gene.
TRAIT = _words(
    "class(?:es)?|labels?|target|(?:sub)?type|diagnosis|condition|outcome|response|status|group|batch|"
    "split|age|sex|gender|stage|grade|eweight"
)
SUMMARY = _words(
    "(?:grand )?totals?:?|sum|mean|average|"
    "__(?:no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)|"
    "N_(?:unmapped|multimapping|noFeature|ambiguous)"
)
MEASURE = _words("(?:raw |read |est |expected )?counts?|(?:num )?reads|values?|expression|signal|tpm|fpkm|cpm")

TRAINING = re.compile("train|discovery", re.IGNORECASE).search
TEST = re.compile("test|validat|independent|h[eo]ld.?out", re.IGNORECASE).search

NOT_DETECTED = _words(r"undet(?:ermined|ected|ectable)?|not detected|n /?d|no (?:c[tqp]|amp(?:lification)?)|> [345]\d")

_TCGA_MISSING = (
    "Not Available",
    "Not Applicable",
    "Not Evaluated",
    "Not Reported",
    "Unknown",
    "Discrepancy",
    "Pending",
)
_PORTAL_MISSING = ("--", "'--", "Not Reported", "Not Available", *(f"[{text}]" for text in _TCGA_MISSING))
MISSING = frozenset(
    {"", "?", "NA", "na", "N/A", "n/a", "NaN", "nan", "NAN", "null", "NULL", "<NA>", "#N/A"}
    | {"#DIV/0!", "#NUM!", "#VALUE!", "#REF!", "#NAME?"}
    | {spell(text) for text in _PORTAL_MISSING for spell in (str, str.lower, str.upper, str.capitalize)}
)
"""For values and traits, not for ids. `None` can be a class."""


def repeats(names: Iterable[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def names_ids(name: str) -> bool:
    return bool(GENE_ID(name) or SAMPLE_ID(name) or ANY_ID(name))


def without_bam(name: str) -> str:
    """A sample's name, where featureCounts gives the path of its alignments."""
    path = re.fullmatch(r"(?:.*[/\\])?(.+?)[._]?(?:Aligned\.[\w.]*out|sorted)?\.[bs]am", name)
    return path[1] if path else name


def loosely(name: str) -> str:
    """What is left of a sample id whatever R's `make.names` or a change of letter case did to it."""
    return re.sub(r"^x(?=[\d._])", "", re.sub(r"\W", ".", without_bam(name).casefold()))


def kin(name: str) -> str:
    """The same for all ids that may stand for one sample: of a TCGA barcode, only the patient counts."""
    barcode = TCGA_BARCODE(name)
    return loosely(barcode[1] if barcode else name)
