"""What the soak counts."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

MOST_SILENT = 1 / 2000
"""Of all throws."""
MOST_QUESTIONS = 0.01
"""Of the throws that lie flat."""


class Fault(StrEnum):
    WRONG = "silently wrong"
    MARKED = "wrong, but marked unconfirmed"
    MISSED = "missed with no hint"
    MISSED_WITH_HINT = "missed with a hint"
    FALSE = "doubled or false"
    STUCK = "stuck"
    QUESTION = "question"
    """About dice that lay flat, or about no throw at all."""
    NO_HINT = "no hint"
    """Dice did not count, rightly, and nothing said why."""


SILENT = (Fault.WRONG, Fault.FALSE, Fault.MISSED)


@dataclass(frozen=True)
class Failure:
    seed: int
    t: float
    fault: Fault
    habit: str
    done: str
    response: str

    def __str__(self) -> str:
        return f"seed {self.seed} at {self.t:.1f} s, {self.fault} [{self.habit}]: {self.done} -> {self.response}"


@dataclass
class Tally:
    games: int = 0
    habits: Counter[str] = field(default_factory=Counter)
    """Throws, by how they were thrown."""
    marked: int = 0
    withdrawn: int = 0
    """Throws that the tray played, and then amended or took back."""
    needless_hints: int = 0
    """At most one a throw."""
    not_flat: int = 0
    not_flat_asked: int = 0
    blind_asked: int = 0
    too_many_asked: int = 0
    """Five dice were thrown with some aboard, which is always a question."""
    delays: list[float] = field(default_factory=list)
    """Seconds from rest to count, for each throw counted rightly with no question."""
    failures: list[Failure] = field(default_factory=list)

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.habits += other.habits
        self.marked += other.marked
        self.withdrawn += other.withdrawn
        self.needless_hints += other.needless_hints
        self.blind_asked += other.blind_asked
        self.too_many_asked += other.too_many_asked
        self.delays += other.delays
        self.not_flat += other.not_flat
        self.not_flat_asked += other.not_flat_asked
        self.failures += other.failures

    @property
    def throws(self) -> int:
        return self.habits.total()

    def count(self, fault: Fault) -> int:
        return sum(failure.fault is fault for failure in self.failures)

    @property
    def silent(self) -> int:
        return sum(map(self.count, SILENT))

    @property
    def question_rate(self) -> float:
        return self.count(Fault.QUESTION) / max(1, self.throws - self.not_flat)

    @property
    def passed(self) -> bool:
        allowed = self.silent <= MOST_SILENT * self.throws and not self.count(Fault.STUCK)
        return allowed and self.question_rate <= MOST_QUESTIONS

    def __str__(self) -> str:
        lines = [
            f"{self.throws} throws in {self.games} games: " + ", ".join(f"{self.count(f)} {f}" for f in SILENT),
            f"missed with a hint: {self.count(Fault.MISSED_WITH_HINT)}, stuck: {self.count(Fault.STUCK)}",
            f"questions on flat throws: {self.count(Fault.QUESTION)} ({self.question_rate:.2%})",
            f"marked unconfirmed: {self.marked}, of which wrong: {self.count(Fault.MARKED)}",
            f"cocked or stacked: {self.not_flat}, asked about: {self.not_flat_asked}",
            f"questions after a blind spell: {self.blind_asked}, about too many dice: {self.too_many_asked}",
            f"throws withdrawn: {self.withdrawn}",
            f"dice left uncounted with no hint: {self.count(Fault.NO_HINT)}, needless hints: {self.needless_hints}",
        ]
        if delays := sorted(self.delays):
            lines.append(f"95% counted within {delays[int(0.95 * len(delays))]:.2f} s of coming to rest")
        if by_habit := Counter(failure.habit.split("+")[0] for failure in self.failures):
            lines.append("by habit: " + ", ".join(f"{h} {n}/{self.habits[h]}" for h, n in by_habit.most_common()))
        return "\n".join(lines)
