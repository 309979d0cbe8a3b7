"""The referee: turns what the tray shows, and what the rules expect, into a move, a hint or a question.

It is a pure function from a state and an event to the next state and at most one action. A throw is complete when
as many new dice have come to rest as the rules ask for; `sorting.py` decides which dice are new.

| Stage | Means | Left by throwing | By button | By tablet |
|---|---|---|---|---|
| WATCHING | No new dice | to SHORT, ASKING or a move | Stand, Undo | any move |
| SHORT | Too few new dice; a hint says why | the late die, or a whole throw | Undo; Stand if allowed | any move |
| ASKING | A throw is complete but in doubt | the die again, or the next throw | Stand: yes; Undo: no | an answer |
| UNDONE | The dice of an undone throw still lie there | any throw | Stand reads them again | any move |
| REREADING | Waiting for that fresh reading | the next rest | Undo | any move |

Stand pressed while dice move is *held* beside whatever stage there is, until they have been dealt with.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TypeAlias

from device.live.status import Question
from device.referee import words
from device.referee.events import (
    Action,
    Answer,
    Blind,
    Blink,
    Button,
    By,
    Changed,
    Event,
    Play,
    Played,
    ReadAfresh,
    Refused,
    Reread,
    TakeBack,
    Tick,
)
from device.referee.ledger import Ledger, landed_together, nothing_picked_up
from device.referee.proposal import Proposal, complete, mended
from device.referee.sorting import notice
from device.referee.wanted import Wanted, wanted_by
from device.rules import DICE, Game, Move, Phase, Stand, Turn, play, replay
from device.table import ChangeKind, Snapshot
from vision.watch import Activity, Lying, Rest

_SECOND_CARGO_S = 3.0  # a cargo die that lands this soon after the other is part of the same throw
_UNDER_HAND_S = 0.4  # how long a lingering hand gets to show that it hides the rest of five dice
_DOUBLE_PRESS_S = 1.5
_HELD_FOR_HAND_S = 0.6  # dice that a hand lets go are seen rolling by then
_HELD_FOR_LATE_DIE_S = 4.0
_HELD_LONGEST_S = 12.0


class Stage(Enum):
    WATCHING = auto()
    SHORT = auto()
    ASKING = auto()
    UNDONE = auto()
    REREADING = auto()


@dataclass(frozen=True)
class HeldStand:
    t: float
    turn: object
    """Whose turn it was, from `_turn_key`."""


@dataclass(frozen=True)
class Referee:
    table: Snapshot
    stage: Stage = Stage.WATCHING
    t: float = -math.inf
    activity: Activity = Activity.STILL
    ledger: Ledger = Ledger()  # noqa: RUF009 (frozen, so safe to share)
    hint: str | None = None
    proposal: Proposal | None = None
    """The throw asked about while ASKING, and otherwise the last one played."""
    questions: int = 0
    rested_at: float = -math.inf
    overthrown: frozenset[int] = frozenset()
    """Dice that a player threw after their turn was over."""
    held: HeldStand | None = None
    stood_at: float = -math.inf

    @property
    def game(self) -> Game | None:
        return None if self.table.paused else self.table.game

    @property
    def question(self) -> Question | None:
        game, proposal = self.game, self.proposal
        if self.stage is not Stage.ASKING or game is None or proposal is None:
            return None
        turn = (play(game, proposal.before) if proposal.before else game).turn or game.turn or game.last_turn
        player = turn.player if turn else ""
        doubtful = tuple(index for index, die in enumerate(proposal.dice) if die.die.doubt)
        return Question(self.questions, words.question(proposal, player), player, proposal.faces, doubtful)

    @property
    def can_reread(self) -> bool:
        put_down = len(self.ledger.among(self.ledger.placed)) in wanted_by(self.game).sizes
        return self.stage is Stage.UNDONE or (self.stage is Stage.WATCHING and put_down)


Outcome: TypeAlias = tuple[Referee, Action | None]


def step(state: Referee, event: Event) -> Outcome:
    match event:
        case Tick(t, activity):
            return _settle(replace(state, t=t, activity=activity))
        case Blind(t):
            state = state if state.stage is Stage.ASKING else replace(_watching(state), proposal=None)
            return _settle(replace(state, t=t, activity=Activity.STILL, ledger=Ledger()))
        case Rest():
            return _on_rest(replace(state, t=event.t, rested_at=event.t), event)
        case Button.STAND:
            return _on_stand(state)
        case Button.UNDO:
            return (_withdraw(state), None) if state.stage is Stage.ASKING else (state, TakeBack(state.table.version))
        case Answer(faces):
            return _on_answer(state, faces)
        case Reread():
            return replace(state, stage=Stage.REREADING, hint=None), ReadAfresh()
        case Played(snapshot):
            return _settle(replace(state, table=snapshot))
        case Changed(snapshot):
            return _on_change(state, snapshot), None
        case Refused(reason):
            return _on_refusal(replace(_watching(state), held=None), reason), Blink()


# Dice


def _on_rest(state: Referee, rest: Rest) -> Outcome:
    game, before = state.game, state.ledger
    if state.stage is Stage.ASKING and game and state.proposal:
        return _on_rest_while_asking(state, rest, game, state.proposal)
    if state.stage is not Stage.REREADING and (scooped := _scooped_while_waiting(before, rest, wanted_by(game))):
        state, action = _propose(state, scooped)
        return replace(state, ledger=notice(state.ledger, rest, Wanted())), action
    ledger = notice(before, rest, _wanted(state))
    state = replace(state, ledger=ledger)
    if state.stage is Stage.REREADING:
        return _on_fresh_reading(state)
    if ledger.thrown - before.thrown or (state.stage is Stage.UNDONE and not _last_throw_lying(state)):
        state = replace(state, stage=Stage.WATCHING, hint=None)
    return _settle(state)


def _scooped_while_waiting(ledger: Ledger, rest: Rest, wanted: Wanted) -> Proposal | None:
    """A complete throw that was waiting for a hand to show what else it hid, if the hand has taken dice instead."""
    here, known = {die.id for die in rest.dice}, {die.id for die in ledger.lying}
    waiting = complete(ledger, wanted) if ledger.covered and here <= known else None
    return waiting if waiting and any(die.id not in here for die in waiting.dice) else None


def _wanted(state: Referee) -> Wanted:
    wanted = wanted_by(state.game)
    return replace(wanted, sizes=(*wanted.sizes, 1)) if _lone_cargo(state) else wanted


def _lone_cargo(state: Referee) -> Lying | None:
    """The cargo die that was just counted alone, while the other may yet join it."""
    last, change = state.proposal, state.table.change
    if last is None or len(last.dice) != 1 or change.before is None or state.stage is Stage.ASKING:
        return None
    if change.kind is not ChangeKind.MOVE or wanted_by(change.before).sizes[0] == 1:
        return None
    die, new = last.dice[0], state.ledger.among(state.ledger.thrown)
    landed = max((other.since for other in new), default=state.t)
    return die if landed - die.since <= _SECOND_CARGO_S and state.ledger.among([die.id]) else None


def _settle(state: Referee) -> Outcome:
    """Does whatever is now due: counts a complete throw, explains one that is not, or lets a held Stand go."""
    if state.stage in (Stage.WATCHING, Stage.SHORT) and state.ledger.thrown:
        state, action = _judge(state)
        if action:
            return state, action
    return _release_stand(state)


def _judge(state: Referee) -> Outcome:
    game, ledger, wanted = state.game, state.ledger, wanted_by(state.game)
    dice = [die for die in ledger.among(ledger.thrown) if not die.suspect]
    if len(dice) == 1 and (first := _lone_cargo(state)):
        return _propose(state, Proposal((first, dice[0]), amend=True))
    if game is None or game.turn is None:
        return _watching(state), None
    proposal = complete(ledger, wanted)
    if proposal is None:
        return _explain(state, dice, game, game.turn, wanted), None
    if _hand_may_hide_more(state) and not proposal.before:
        return state, None
    fourth, added = ledger.among(state.overthrown & ledger.thrown), ledger.among(ledger.thrown - state.overthrown)
    strange = bool(fourth) and not landed_together(fourth, added)
    strange |= not proposal.before and nothing_picked_up(ledger, wanted)
    return _propose(state, replace(proposal, ambiguous=proposal.ambiguous or strange))


def _hand_may_hide_more(state: Referee) -> bool:
    may_be_five = state.ledger.covered and wanted_by(state.game).before_five is not None
    return may_be_five and state.t - state.rested_at < _UNDER_HAND_S


def _explain(state: Referee, dice: Sequence[Lying], game: Game, turn: Turn, wanted: Wanted) -> Referee:
    count, last = len(dice), game.last_turn
    if state.ledger.covered:
        return state
    if count > max(wanted.sizes):
        return replace(_watching(state), hint=words.too_many(game, turn))
    if not count or (count < state.ledger.most and count in wanted.sizes):
        return replace(state, stage=Stage.WATCHING, hint=None)
    if game.phase is Phase.PLAYING and not turn.throws and last and _is_fourth_throw(state.ledger, count, last):
        ids = frozenset(die.id for die in dice)
        return replace(state, stage=Stage.SHORT, hint=words.turn_is_over(last, turn), overthrown=ids)
    return replace(state, stage=Stage.SHORT, hint=words.too_few(count, game, turn, wanted))


def _is_fourth_throw(ledger: Ledger, count: int, last: Turn) -> bool:
    crew_still_lies = bool(last.crew) and sorted(ledger.kept_faces) == sorted(last.crew)
    return count == len(last.cargo) or (crew_still_lies and count == DICE - len(last.crew))


def _propose(state: Referee, proposal: Proposal) -> Outcome:
    state = _watching(state)
    only_a_stand = state.game and proposal.before and len(proposal.moves(state.game)) == 1
    if proposal.sure or state.game is None or state.game.turn is None or (only_a_stand and not proposal.ambiguous):
        return _play(state, proposal, unconfirmed=not proposal.sure or any(die.mistakable for die in proposal.dice))
    asking = replace(state, stage=Stage.ASKING, proposal=proposal, questions=state.questions + 1)
    # A Stand pressed before the question was there is no answer to it.
    return replace(asking, held=None), Blink() if state.held else None


def _play(state: Referee, proposal: Proposal, by: By = By.CAMERA, *, unconfirmed: bool = False) -> Outcome:
    ledger = state.ledger.counting({die.id: die.die.value for die in proposal.dice})
    state = replace(state, stage=Stage.WATCHING, hint=None, ledger=ledger, proposal=proposal, overthrown=frozenset())
    assert state.game
    return state, Play(proposal.moves(state.game), state.table.version, by, unconfirmed, proposal.amend)


def _watching(state: Referee) -> Referee:
    return replace(state, stage=Stage.WATCHING, hint=None, ledger=state.ledger.without_throw())


# Questions


def _on_rest_while_asking(state: Referee, rest: Rest, game: Game, asked: Proposal) -> Outcome:
    if better := mended(asked, rest, game):
        state = replace(state, ledger=notice(state.ledger, rest, Wanted()).without_throw(), proposal=better)
        return _play(state, better) if better.sure else (state, None)
    start = state.table.change.before if asked.amend else game
    after = wanted_by(replay(start or game, asked.moves(game)))
    guessed = state.ledger.counting({die.id: die.die.value for die in asked.dice})
    state = replace(state, ledger=notice(guessed, rest, after))
    if complete(state.ledger, after):
        return _play(state, asked, unconfirmed=True)
    if len(state.ledger.among(state.ledger.thrown)) == len(asked.dice) and not asked.amend:
        return _settle(replace(state, stage=Stage.WATCHING, proposal=None))
    return state, None


def _on_answer(state: Referee, faces: tuple[int, ...] | None) -> Outcome:
    asked = state.proposal
    if state.stage is not Stage.ASKING or asked is None:
        return state, None
    if faces is None:
        return _withdraw(state), None
    if sorted(faces) == sorted(asked.faces):
        return _play(state, asked)
    # Dice thrown since were sorted by a guess that was wrong.
    return _play(replace(state, ledger=state.ledger.without_throw()), asked.showing(faces), By.TABLET)


def _withdraw(state: Referee) -> Referee:
    return replace(_watching(state), ledger=state.ledger.afresh(state.t), proposal=None, held=None)


# Stand


def _turn_key(game: Game | None) -> object:
    return (game.phase, game.round, game.turn.player) if game and game.turn else None


def _on_stand(state: Referee) -> Outcome:
    if state.stage is Stage.ASKING and state.proposal:
        return _play(state, state.proposal)
    if state.stage is Stage.UNDONE:
        return step(state, Reread())
    if state.held or state.stage is Stage.REREADING or state.t - state.stood_at < _DOUBLE_PRESS_S:
        return state, Blink()
    if _turn_key(state.game) is None:
        return state, Blink()
    return _release_stand(replace(state, held=HeldStand(state.t, _turn_key(state.game))))


def _release_stand(state: Referee) -> Outcome:
    held, game = state.held, state.game
    if held is None or (held.turn == _turn_key(game) and _dice_may_be_coming(state, held)):
        return state, None
    state = replace(state, held=None)
    move = wanted_by(game).before_five
    if held.turn != _turn_key(game):
        return state, None if _ended_by_standing(game) else Blink()
    if move is None:
        return state, Blink()
    state = replace(state if _next_players(state.ledger, move) else _watching(state), stood_at=state.t, proposal=None)
    return state, Play((move,), state.table.version, By.BUTTON)


def _next_players(ledger: Ledger, move: Move) -> bool:
    """Three or four new dice at a Stand are the next player's, and still wait for the rest."""
    return len(ledger.among(ledger.thrown)) > (2 if isinstance(move, Stand) else 0)


def _ended_by_standing(game: Game | None) -> bool:
    return bool(game and game.last_turn and game.last_turn.rolls_left)


def _dice_may_be_coming(state: Referee, held: HeldStand) -> bool:
    waited, thrown = state.t - held.t, state.ledger.among(state.ledger.thrown)
    if state.activity is Activity.ROLLING or (thrown and _hand_may_hide_more(state)):
        return waited < _HELD_LONGEST_S
    if any(die.since > held.t - _UNDER_HAND_S and not die.suspect for die in thrown):
        return waited < _HELD_FOR_LATE_DIE_S
    return state.activity is Activity.HAND and waited < _HELD_FOR_HAND_S


# Undo, and changes made elsewhere


def _on_change(state: Referee, snapshot: Snapshot) -> Referee:
    change, before, dice = snapshot.change, state.game, state.ledger
    same_turn = _turn_key(before) == _turn_key(snapshot.game) and wanted_by(before) == wanted_by(snapshot.game)
    if change.kind is ChangeKind.CORRECTION and same_turn and state.stage in (Stage.ASKING, Stage.SHORT):
        return replace(state, table=snapshot)
    undone = change.kind is ChangeKind.UNDO and change.camera_step == state.table.version
    proposal = state.proposal if undone and state.stage is not Stage.ASKING else None
    stood = change.kind is ChangeKind.MOVE and change.moves == (Stand(),)
    asked = state.proposal if state.stage is Stage.ASKING else None
    if stood and asked and asked.before and snapshot.game and snapshot.game.phase is Phase.PLAYING:
        return replace(state, table=snapshot, proposal=replace(asked, before=None))
    state = replace(_withdraw(state), table=snapshot, proposal=proposal, overthrown=frozenset(), stood_at=-math.inf)
    if stood:
        # Somebody may press Stand on the tablet while the next player's dice are already stopping.
        return replace(state, ledger=dice if _next_players(dice, Stand()) else replace(state.ledger, since=dice.since))
    return replace(state, stage=Stage.UNDONE, hint=words.TAKEN_BACK) if _last_throw_lying(state) else state


def _on_refusal(state: Referee, reason: str) -> Referee:
    if _last_throw_lying(state):
        return replace(state, stage=Stage.UNDONE, hint=words.NOT_COUNTED)
    return replace(state, hint=reason, proposal=None)


def _last_throw_lying(state: Referee) -> list[Lying]:
    return state.ledger.among(die.id for die in state.proposal.dice) if state.proposal else []


def _on_fresh_reading(state: Referee) -> Outcome:
    """Takes as a throw the undone dice, or those put down since, or else all that is in the tray but the crew."""
    ledger, wanted = state.ledger, wanted_by(state.game)
    undone, put_down = _last_throw_lying(state), ledger.among(ledger.placed | ledger.thrown)
    others = [die for die in ledger.lying if not die.suspect]
    for face in wanted.crew if len(others) == DICE else ():
        others = _without_face(others, face)
    for dice in (put_down, [*undone, *put_down], others):
        if proposal := complete(ledger.with_throw(dice), wanted):
            return _propose(state, proposal)
    return replace(_watching(state), hint=words.CANNOT_REREAD, proposal=None), Blink()


def _without_face(dice: list[Lying], face: int) -> list[Lying]:
    first = next((die for die in dice if die.die.value == face), None)
    return [die for die in dice if die is not first]
