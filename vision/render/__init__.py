"""Draws one die as a sprite, for the virtual tray and for the pictures that the networks learn from.

Axes: x runs right and y down, as in a picture, and z points up at the camera. A rotation is a 3x3
matrix whose columns are the die's own axes.
"""
