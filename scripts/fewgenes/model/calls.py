"""The table of calls, as cross-validation and `fewgenes predict` both write it."""

import numpy as np
import pandas as pd


def probability_columns(classes: np.ndarray) -> list[str]:
    return [f"p_{name}" for name in classes]


def call_table(samples: np.ndarray, classes: np.ndarray, probabilities: np.ndarray) -> pd.DataFrame:
    by_class = dict(zip(probability_columns(classes), probabilities.T, strict=True))
    return pd.DataFrame({"sample": samples, "prediction": classes[probabilities.argmax(1)], **by_class})
