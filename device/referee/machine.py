"""The referee: turns what the tray shows, and what the rules expect, into a move, a hint or a question.

It is a pure function from a state and an event to the next state and at most one action. `stories.py` explains the
dice and `deciding.py` chooses; this file holds what people's presses and changes do to that.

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
from collections import Counter
from dataclasses import replace

from device.referee import deciding, events, words
from device.referee.events import Blink, Button, By, Play, ReadAfresh, TakeBack
from device.referee.proposal import proposal_of
from device.referee.referee import HeldStand, Referee, Result, Stage
from device.referee.stories import TOGETHER_S
from device.referee.wanted import turn_key, wanted_by
from device.rules import DICE, Game, Phase, Stand, Throw
from device.table import Change, ChangeKind, Snapshot
from vision.reading import Reason
from vision.watch.evidence import Activity, Lying, Rest

_DOUBLE_PRESS_S = 1.5
_HELD_FOR_HAND_S = 0.6  # dice that a hand lets go are seen rolling by then
_HELD_FOR_LATE_DIE_S = 4.0
HELD_LONGEST_S = 12.0


def step(state: Referee, event: events.Event) -> Result:
    match event:
        case events.Tick(t, activity):
            return _then_stand(deciding.on_time(replace(state, t=t, activity=activity)))
        case events.Blind(t):
            return _then_stand(deciding.on_time(replace(state, t=t, activity=Activity.STILL), now=True))
        case Rest():
            return _on_rest(replace(state, t=event.t, rested_at=event.t), event)
        case Button.STAND:
            return _on_stand(state)
        case Button.UNDO if state.held:
            return replace(state, held=None), None
        case Button.UNDO:
            return _on_answer(state, None) if state.stage is Stage.ASKING else (state, TakeBack(state.table.version))
        case events.Answer(faces):
            return _on_answer(state, faces)
        case events.Reread():
            return replace(state, stage=Stage.REREADING, hint=None), ReadAfresh()
        case events.Played(snapshot):
            return _then_stand(deciding.decide(replace(state, table=snapshot, playing=False)))
        case events.Changed(snapshot):
            return _on_change(state, snapshot)
        case events.Refused(reason):
            state = replace(_afresh(state), proposal=state.proposal if state.playing else None)
            undone = bool(_last_throw_lying(state))
            stage, hint = (Stage.UNDONE, words.NOT_COUNTED) if undone else (Stage.WATCHING, reason)
            return replace(state, stage=stage, hint=hint), Blink()


def _on_rest(state: Referee, rest: Rest) -> Result:
    state, action = deciding.on_rest(state, rest)
    if state.stage is Stage.REREADING:
        return _on_fresh_reading(state)
    if state.stage is Stage.UNDONE and not _last_throw_lying(state) and not rest.covered:
        state = replace(state, stage=Stage.WATCHING, hint=None)
    return _then_stand((state, action))


def _on_answer(state: Referee, faces: tuple[int, ...] | None) -> Result:
    asked = state.proposal
    if state.stage is not Stage.ASKING or asked is None:
        return state, None
    if faces is None:
        ledger = (state.earlier or state.ledger).dismissing(max(die.since for die in asked.dice) + TOGETHER_S)
        state = replace(state, stage=Stage.WATCHING, ledger=ledger, earlier=None, proposal=None, held=None)
        return (state, TakeBack(state.table.version)) if asked.amend else deciding.decide(state)
    agreed = sorted(faces) == sorted(asked.faces)
    throw, told = asked if agreed else asked.showing(faces), dict(zip((d.id for d in asked.dice), faces, strict=True))
    old = (replace(each, counted=told.get(each.lying.id, each.counted)) for each in state.ledger.old)
    logos = {face for die, face in zip(asked.dice, faces, strict=True) if die.die.doubt is Reason.LOGO}
    state = replace(state, logo=logos.pop()) if logos in ({1}, {6}) else state  # makers replace no other face
    # What a person has said is settled, so the tray does not look back at it.
    state = replace(state, earlier=None, ledger=state.ledger if agreed else replace(state.ledger, old=tuple(old)))
    if state.activity is Activity.ROLLING and not agreed:  # they saw a die land, thrown again, before the tray did
        unseen = tuple((Counter(faces) - Counter(die.die.value for die in _last_throw_lying(state))).elements())
    else:
        unseen = tuple(told[each.lying.id] for each in state.ledger.old if each.lying.id in told and each.may_be_hidden)
    state, move = deciding.play(state, throw, By.CAMERA if agreed else By.TABLET)
    return replace(state, hint=None, told=unseen, told_at=state.t), move


# Stand


def _on_stand(state: Referee) -> Result:
    if state.stage is Stage.ASKING and state.proposal:
        return _on_answer(replace(state, stood_at=state.t), state.proposal.faces)
    if state.stage is Stage.UNDONE:
        return step(state, events.Reread())
    too_soon = state.t - state.stood_at < _DOUBLE_PRESS_S
    if state.held or state.stage is Stage.REREADING or too_soon or turn_key(state.game) is None:
        return state, Blink()
    return _then_stand((replace(state, held=HeldStand(state.t, turn_key(state.game))), None))


def _then_stand(result: Result) -> Result:
    """Lets a held Stand go, once no dice may be coming."""
    state, action = result
    held, game = state.held, state.game
    if action or held is None or (held.turn == turn_key(game) and dice_may_be_coming(state, held.t)):
        return result
    state, move = replace(state, held=None), wanted_by(game).before_five
    if held.turn != turn_key(game):
        return state, None if game and game.last_turn and game.last_turn.rolls_left else Blink()
    if move is None:
        return state, Blink()
    # Three or four new dice at a Stand are the next player's, and still wait for the rest.
    if isinstance(move, Stand) and len(_thrown(state)) <= DICE // 2:
        state = replace(state, ledger=state.ledger.dismissing(), stage=Stage.WATCHING, hint=None, stories=())
    state = replace(state, stood_at=state.t, proposal=None, earlier=None, passed_over=None, waiting=None)
    return state, Play((move,), state.table.version, By.BUTTON)


def _thrown(state: Referee) -> list[Lying]:
    return [die for die in state.stories[0].thrown if not die.suspect] if state.stories else []


def dice_may_be_coming(state: Referee, pressed_at: float) -> bool:
    """Whether a Stand, from the button or the page, should go on waiting."""
    waited = state.t - pressed_at
    if state.activity is Activity.ROLLING or state.waiting:
        return waited < HELD_LONGEST_S
    if any(die.since > pressed_at - TOGETHER_S for die in _thrown(state)):
        return waited < _HELD_FOR_LATE_DIE_S
    return state.activity is Activity.HAND and waited < _HELD_FOR_HAND_S


# Undo, and changes made elsewhere


def _dice_key(game: Game | None) -> object:
    """All that new dice are judged by. A change that leaves it alone is nothing to them."""
    wanted = wanted_by(game)
    return (game.phase, wanted.sizes, wanted.crew, game.turn.rolls_used) if game and game.turn else None


def _on_change(state: Referee, snapshot: Snapshot) -> Result:
    change, was, last = snapshot.change, state, state.proposal
    if state.playing and state.earlier:  # the move was overtaken, so its dice are new again
        state = replace(state, ledger=state.earlier, proposal=None)
    elif state.playing and last:
        state = replace(state, stage=Stage.ASKING)
    state = replace(state, table=snapshot, playing=False, passed_over=None, waiting=None)
    if change.kind in (ChangeKind.UNDO, ChangeKind.CORRECTION) and last and any(d.die.symbol > 0.5 for d in last.dice):
        state = replace(state, logo=None)  # the answer about the logo may have been the mistake
    game, asked = state.game, state.proposal if state.stage is Stage.ASKING else None
    typed = [tuple(sorted(move.faces)) for move in change.moves if isinstance(move, Throw)]
    if typed or change.kind is ChangeKind.NEW_GAME:
        state = replace(state, told=typed[-1] if change.kind is ChangeKind.MOVE else (), told_at=state.t)
    mid_game = change.kind in (ChangeKind.MOVE, ChangeKind.CORRECTION, ChangeKind.OTHER) and not typed
    stood = change.moves == (Stand(),) and change.kind is ChangeKind.MOVE
    five = len(asked.dice if asked else state.ledger.unexplained) > DICE // 2
    goes_on = _dice_key(game) == _dice_key(was.game) or (stood and five and game and game.phase is Phase.PLAYING)
    if game and mid_game and goes_on and not (last and last.amend and (asked or was.playing)):
        if asked:
            return replace(state, proposal=replace(asked, game=game)), None
        return deciding.decide(replace(state, earlier=None, proposal=last if state.stage is Stage.UNDONE else None))
    undone = change.kind is ChangeKind.UNDO and change.camera_step == was.table.version and not (asked or was.playing)
    state = replace(_afresh(state), proposal=last if undone else None, stood_at=-math.inf)
    if _last_throw_lying(state):
        return replace(state, stage=Stage.UNDONE, hint=words.TAKEN_BACK), None
    if game and (uncounted := _now_a_throw(was, change, game)):
        return deciding.propose(state, proposal_of(uncounted, state.ledger, game, deciding.WORTH_ASKING))
    return replace(state, hint=words.OVERTAKEN if _is_lost(was, change) else None), None


def _now_a_throw(was: Referee, change: Change, game: Game) -> list[Lying]:
    """Dice that were too few for the game as it stood, if they fit it now that it has been put right."""
    dice = _thrown(was) if was.stage is Stage.SHORT else []
    put_right = change.kind in (ChangeKind.UNDO, ChangeKind.CORRECTION)
    if change.kind is ChangeKind.MOVE:  # a throw of quite other faces is an earlier one that was missed
        faces = Counter(die.die.value for die in dice)
        put_right = any(isinstance(move, Throw) and (faces - Counter(move.faces)).total() > 1 for move in change.moves)
    return dice if put_right and len(dice) in wanted_by(game).sizes else []


def _is_lost(state: Referee, change: Change) -> bool:
    """Whether the change costs a throw that was on its way into the game, and does not type that throw in."""
    if change.kind is ChangeKind.RESUME:
        return state.hint == words.OVERTAKEN
    asking = state.stage is Stage.ASKING
    coming = state.proposal if asking or state.playing else state.waiting
    typed = [sorted(move.faces) for move in change.moves if isinstance(move, Throw)]
    if coming and typed and change.kind is ChangeKind.MOVE:
        return not asking and sorted(coming.faces) not in typed
    return coming is not None and (change.before is not None or change.kind is ChangeKind.PAUSE)


def _afresh(state: Referee) -> Referee:
    state = replace(state, stage=Stage.WATCHING, hint=None, ledger=state.ledger.afresh(), earlier=None, stories=())
    return replace(state, held=None, playing=False, waiting=None, passed_over=None, overthrown=frozenset())


def _last_throw_lying(state: Referee) -> list[Lying]:
    here = state.ledger.in_view
    return [here[die.id] for die in state.proposal.dice if die.id in here] if state.proposal else []


def _on_fresh_reading(state: Referee) -> Result:
    """Takes as a throw the dice put down since, or the undone ones with those, or else all in the tray but the crew."""
    ledger, game, wanted = state.ledger, state.game, wanted_by(state.game)
    new = [die for die in ledger.unexplained if not die.suspect]
    others = [die for die in ledger.in_view.values() if not die.suspect]
    crew = Counter(wanted.crew if len(others) == DICE else ())
    for face in crew:
        others = [die for die in others if die is not next((d for d in others if d.die.value == face), None)]
    for dice in (new, [*_last_throw_lying(state), *new], others):
        if game and len(dice) in wanted.sizes:
            asked_for = [replace(die, unseen=False) for die in dice]
            return deciding.propose(replace(state, stories=()), proposal_of(asked_for, ledger, game))
    return replace(_afresh(state), hint=words.CANNOT_REREAD, proposal=None), Blink()
