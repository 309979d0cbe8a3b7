"""Where the pips of each value lie, as (column, row) on a face's three-by-three grid."""

_CORNERS = ((-1, -1), (1, 1), (-1, 1), (1, -1))

LAYOUTS: dict[int, tuple[tuple[int, int], ...]] = {
    1: ((0, 0),),
    2: _CORNERS[:2],
    3: (*_CORNERS[:2], (0, 0)),
    4: _CORNERS,
    5: (*_CORNERS, (0, 0)),
    6: (*_CORNERS, (-1, 0), (1, 0)),
}
