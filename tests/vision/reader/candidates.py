"""What the three witnesses might say of a place."""

import numpy as np

from vision.reader.evidence import Candidate
from vision.reader.inspector import POSE, PRESENCE, VALUE, Prediction
from vision.reading import Pip


def candidate(value=6, x=0, y=0, size=50, *, presence=0.999, belief=0.9999, counted=None, score=0.9, hidden=0.001):
    """`presence`, `belief` and `hidden` are the inspector's chances. By default the counter agrees with it."""
    logits = np.zeros(POSE.stop)
    logits[PRESENCE] = np.log(presence / (1 - presence))
    logits[VALUE] = np.log([belief if face == value else (1 - belief) / 7 for face in range(1, 9)])
    logits[POSE] = np.log([1 - hidden, 0.001, 0.001, hidden])
    pips = (Pip(0, 0, 4),) * (value if counted is None else counted)
    return Candidate(Prediction(x, y, size, logits, np.zeros(2)), pips, score)
