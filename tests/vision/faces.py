import numpy as np

from vision.render.paint import FACE_VALUES


def top_value(rotation):
    """The value of the face that points most nearly up."""
    axis = int(np.argmax(np.abs(rotation[2])))
    return FACE_VALUES[2 * axis + int(rotation[2, axis] < 0)]
