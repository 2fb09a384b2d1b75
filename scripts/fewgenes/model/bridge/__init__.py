"""A model for another lab, from a few of that lab's samples of known class."""
