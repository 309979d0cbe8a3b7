"""The game as it stood at points along its log, so that going back never replays all of it."""

from device.rules.correction import replay
from device.rules.game import Game
from device.storage.record import Fix, GameRecord, Step

_SPACING = 32  # the latest this many are kept, and one in this many before them


class Checkpoints:
    """Each is tied to the very entry that led to it, so one from another game or an undone move is never used."""

    def __init__(self) -> None:
        self._games: dict[int, tuple[Step | Fix, Game]] = {}
        self._before_fix: tuple[Fix, GameRecord, Game] | None = None

    def clear(self) -> None:
        self._games.clear()
        self._before_fix = None

    def add(self, record: GameRecord, game: Game) -> None:
        self._add(len(record.log), record.log[-1], game)

    def add_fix(self, fix: Fix, record: GameRecord, game: Game) -> None:
        """Takes the game without the correction. Each correction makes a whole new game, so earlier ones are let go."""
        self._games.clear()
        self._before_fix = fix, record, game

    def before_last_entry(self, record: GameRecord) -> tuple[GameRecord, Game]:
        if self._before_fix and self._before_fix[0] is record.log[-1]:
            _, earlier, game = self._before_fix
            return earlier if earlier.with_log(()) == record.with_log(()) else record.without_last_entry(), game
        record = record.without_last_entry()
        return record, self.replay(record)

    def replay(self, record: GameRecord) -> Game:
        steps: list[Step] = []
        game = None
        for length in range(len(record.log), 0, -1):
            entry, known = record.log[length - 1], self._games.get(length)
            if known and known[0] is entry:
                game = known[1]
                break
            if isinstance(entry, Fix):
                game = record.with_log(record.log[:length]).replay()
                self._add(length, entry, game)
                break
            steps.append(entry)
        game = game or record.opening()
        for length, step in enumerate(reversed(steps), len(record.log) - len(steps) + 1):
            game = replay(game, step.moves)
            self._add(length, step, game)
        return game

    def _add(self, length: int, entry: Step | Fix, game: Game) -> None:
        self._games[length] = entry, game
        old = self._games.get(length - _SPACING)
        if old and length % _SPACING and isinstance(old[0], Step):
            del self._games[length - _SPACING]
