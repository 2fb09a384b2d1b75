"""The tables of the two papers, beside their published values."""
