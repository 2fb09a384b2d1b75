"""The same colour and marker for a class in every figure and on the page."""

# Okabe and Ito's colours, then Paul Tol's. No palette keeps 14 classes apart, so markers differ too.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288")
_MORE_COLOURS = ("#999933", "#882255", "#44AA99", "#000000", "#DDCC77", "#AA4499", "#777777")
_MARKERS = "os^DvPX<>pHd"


def colour(k: int) -> str:
    return (_COLOURS + _MORE_COLOURS)[k % (len(_COLOURS) + len(_MORE_COLOURS))]


def marker(k: int) -> str:
    return _MARKERS[k % len(_MARKERS)]
