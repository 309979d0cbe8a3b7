"""Sets the chances that the reader stated against the share that came true."""

from bisect import bisect
from collections import defaultdict
from statistics import mean

EDGES = (0.3, 0.6, 0.9, 0.99)


class Calibration:
    def __init__(self) -> None:
        self._bands: dict[tuple[str, int], list[tuple[float, bool]]] = defaultdict(list)

    def add(self, claim: str, chance: float, true: bool) -> None:
        self._bands[claim, bisect(EDGES, chance)].append((chance, true))

    def __str__(self) -> str:
        return "\n".join(
            f"{claim}: stated {mean(c for c, _ in band):.4f}, true {mean(t for _, t in band):.4f}, of {len(band)}"
            for (claim, _), band in sorted(self._bands.items())
        )
