"""Decides by margin what the stories mean for the game, and looks back at the last throw as more is seen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from statistics import median

from device.referee import words
from device.referee.events import Blink, By, Play
from device.referee.ledger import Ledger
from device.referee.proposal import Proposal, proposal_of
from device.referee.referee import Referee, Result, Stage
from device.referee.stories import RAISED, TOGETHER_S, Outcome, Story, as_on_a_palm, chances, explain
from device.referee.wanted import wanted_by
from device.rules import DICE, Game, Phase
from vision.reading import Reason
from vision.watch.evidence import Activity, Arrival, Departure, Lying, Rest
from vision.watch.tracker import BESIDE_HAND

CLEAR, FAIR, WORTH_ASKING = 0.95, 0.8, 0.15  # a throw's chance: play it, play it marked `?`, ask
_POSSIBLE = 0.001  # a throw less likely than this is forgotten
_LONGEST_WAIT_S = 2.5  # for a hand or cup to show what it hides
_SAME_THROW_S = 3.0  # dice that land this soon after a throw was counted may belong to it
_STORIES_KEPT, _THROWS_REMEMBERED = 12, 6


def on_rest(state: Referee, rest: Rest) -> Result:
    action, here = None, {die.id for die in rest.dice}
    if waiting := state.waiting:
        lifted, fresh = [die for die in waiting.dice if abs(die.id) not in here], here - set(state.ledger.in_view)
        if len(lifted) == len(waiting.dice) and _may_be_held(waiting.dice) and _carried_off(rest.departures):
            state = replace(state, passed_over=waiting)
        # The hand is taking them, so it has no more to show.
        elif sum(not die.die.doubt for die in lifted) > len(fresh) or len(lifted) == len(waiting.dice):
            state, action = on_time(state, now=True)
    before, earlier = state.ledger, state.earlier and state.earlier.seeing(rest, {}, ())
    state = replace(state, ledger=ledger_after(state, rest), earlier=earlier, stories=(), waiting=None)
    if state.stage is Stage.WATCHING and any(each.empty is not None for each in rest.departures):
        state = replace(state, hint=None)
    faces = [sorted(die.die.value for die in ledger.in_view.values()) for ledger in (before, state.ledger)]
    if rest.blind and faces[0] != faces[1] and state.stage is not Stage.ASKING and wanted_by(state.game).sizes:
        state = replace(state, hint=words.COULD_NOT_SEE)
    return (state, action) if action or state.stage is Stage.REREADING else decide(state)


def ledger_after(state: Referee, rest: Rest) -> Ledger:
    best = state.stories[0] if state.stories else Story(Outcome.NOTHING, (), {}, {}, 0)
    return state.ledger.seeing(rest, best.moved, () if best.outcome is Outcome.NOTHING else best.thrown, best.unreal)


def decide(state: Referee) -> Result:
    """Counts the new dice, asks about them, says what is wrong with them, or waits."""
    game, last = state.game, state.proposal
    if state.stage is Stage.ASKING and last:
        return _while_asking(state, last)
    if last and state.earlier and (better := _second_thoughts(state, last, state.earlier)):
        return propose(replace(state, ledger=state.earlier, stories=()), better)
    if game is None or game.turn is None:
        return replace(state, ledger=state.ledger.dismissing(), stories=()), None
    stories = _explain(state, state.ledger, game)
    state, throw = replace(state, stories=stories[:_STORIES_KEPT]), _likeliest(stories, state.ledger, game)
    if told := _told_already(state, state.ledger.unexplained) or _told_already(state, throw.dice if throw else ()):
        rest = tuple((Counter(state.told) - Counter(die.die.value for die in told)).elements())
        return replace(state, ledger=state.ledger.counting(told, stories[0].moved), stories=(), told=rest), None
    if throw is None or throw.chance < WORTH_ASKING:
        return _no_throw(state, stories[0], throw, game)
    # A fingertip that stays behind as the hand goes is too small to count as cover.
    unseen_hand = as_on_a_palm(throw.dice) or any(die.die.doubt is Reason.HIDDEN for die in throw.dice)
    return on_time(replace(state, waiting=throw)) if state.ledger.covered or unseen_hand else propose(state, throw)


def _told_already(state: Referee, dice: Sequence[Lying]) -> Sequence[Lying]:
    """The dice, if a person gave their faces while they lay unread."""
    shown = Counter(die.die.value for die in dice if not die.die.doubt)
    lay_there = all(die.unseen or die.since - die.hidden <= state.told_at + TOGETHER_S for die in dice)
    return [die for die in dice if not die.suspect] if shown and lay_there and shown <= Counter(state.told) else ()


def on_time(state: Referee, *, now: bool = False) -> Result:
    """Stops waiting for a hand to go. Dice that were never seen away from it may be lying on it, and go with it."""
    throw = state.waiting
    if throw is None:
        return state, None
    if all(die.hand > BESIDE_HAND and die.arrival is Arrival.UNCOVERED for die in throw.dice):
        return replace(state, passed_over=throw), None
    spilling = state.activity is Activity.ROLLING and _may_be_held(throw.dice)
    wait = _LONGEST_WAIT_S if spilling else _patience(throw, state.ledger)
    return propose(state, throw) if now or state.t - max(die.since for die in throw.dice) > wait else (state, None)


def _may_be_held(dice: Sequence[Lying]) -> bool:
    """Dice that are shaken in a hand stop when it does, all in one frame."""
    as_one = len(dice) > DICE // 2 and all(d.arrival is Arrival.ROLLED and d.since == dice[0].since for d in dice)
    return as_one or as_on_a_palm(dice)


def propose(state: Referee, throw: Proposal) -> Result:
    """Plays the throw if it is sure enough, and otherwise asks."""
    late = [die.since for die in throw.dice if die.id not in state.overthrown]
    fourth = [die.since for die in throw.dice if die.id in state.overthrown]
    strange = any(die.unseen for die in throw.dice) or bool(
        fourth and late and min(late) - max(fourth) > 2 * TOGETHER_S
    )
    ledger = state.ledger.counting(throw.dice, state.stories[0].moved if state.stories else {})
    state = replace(state, ledger=ledger, earlier=state.ledger, proposal=throw, stories=(), hint=None)
    state = replace(state, waiting=None, passed_over=None, overthrown=frozenset())
    only_a_stand = throw.before is not None and len(throw.moves) == 1
    if throw.chance >= FAIR and not strange and (only_a_stand or not throw.doubtful):
        return play(state, throw, unconfirmed=throw.chance < CLEAR or any(die.mistakable for die in throw.dice))
    return _ask(state, throw)


def play(state: Referee, throw: Proposal, by: By = By.CAMERA, *, unconfirmed: bool = False) -> Result:
    under_cover = (*state.under_cover, all(die.arrival is Arrival.UNCOVERED for die in throw.dice))
    state = replace(state, stage=Stage.WATCHING, proposal=throw, playing=True, stories=())
    hint = words.amended(throw) if throw.amend and by is By.CAMERA else None
    state = replace(state, hint=hint, under_cover=under_cover[-_THROWS_REMEMBERED:])
    return state, Play(throw.moves, state.table.version, by, unconfirmed, throw.amend)


def _ask(state: Referee, throw: Proposal) -> Result:
    # A Stand pressed before the question was there is no answer to it.
    asking = replace(state, stage=Stage.ASKING, proposal=throw, questions=state.questions + 1, held=None, hint=None)
    return asking, Blink() if state.held else None


def _explain(state: Referee, ledger: Ledger, game: Game) -> tuple[Story, ...]:
    wanted = wanted_by(game)
    return tuple(explain(ledger, wanted, cups=any(state.under_cover))) if wanted.sizes else ()


def _likeliest(stories: tuple[Story, ...], ledger: Ledger, game: Game) -> Proposal | None:
    """The likeliest throw. If throws of other faces compete with it, it is worth asking about all the same."""
    odds = chances(stories)
    story = max((each for each in stories if each.result), key=lambda each: odds[each.result], default=None)
    if story is None:
        return None
    chance = max(odds[story.result], min(1 - odds.get((), 0), WORTH_ASKING))
    return proposal_of(story.thrown, ledger.counting((), story.moved), game, chance)


def _patience(throw: Proposal, ledger: Ledger) -> float:
    """How long to wait for the hand over the tray, which may be hiding part of a face, or more of the throw."""
    touched = any(die.hand > BESIDE_HAND and die.die.whole < CLEAR for die in throw.dice)
    if throw.chance < FAIR or throw.doubtful or touched:
        return _LONGEST_WAIT_S
    room = DICE - ledger.counted.total()
    more_may_come = any(len(throw.dice) < n <= room for n in wanted_by(throw.game).sizes)
    return _LONGEST_WAIT_S / 2 if more_may_come or as_on_a_palm(throw.dice) else TOGETHER_S


def _no_throw(state: Referee, best: Story, throw: Proposal | None, game: Game) -> Result:
    """Dice that make no throw are never dropped in silence, unless they are plainly the old dice."""
    assert game.turn
    ledger, wanted, missed = state.ledger, wanted_by(game), state.passed_over
    count = sum(not die.suspect for die in best.thrown)
    if state.hint == words.PARTLY_HIDDEN:
        state = replace(state, hint=None)
    if ledger.covered:
        rolled = best.outcome is Outcome.PART and any(die.arrival is Arrival.ROLLED for die in best.thrown)
        return replace(state, hint=state.hint or words.PARTLY_HIDDEN) if rolled else state, None
    if best.outcome is not Outcome.NOTHING and missed and missed.game is game:
        lifted = all(die.id not in ledger.in_view for die in missed.dice if die.die.value not in game.rules.roles)
        if lifted and count in wanted_by(missed.game_after).sizes and count not in wanted.sizes:
            return _ask(replace(state, earlier=ledger, passed_over=None), missed)
    possible = throw if throw and throw.chance > _POSSIBLE else None
    state = replace(state, passed_over=possible or missed)
    if best.outcome is Outcome.TOO_MANY:
        state = replace(state, ledger=ledger.afresh(), stories=())
        return replace(state, stage=Stage.WATCHING, hint=words.too_many(game, game.turn)), None
    if best.outcome is Outcome.PART and count not in wanted.sizes and state.hint != words.COULD_NOT_SEE:
        if game.last_turn and _is_fourth_throw(ledger, count, game):
            state = replace(state, overthrown=state.overthrown | {die.id for die in best.thrown if ledger.counted})
            return replace(state, stage=Stage.SHORT, hint=words.turn_is_over(game.last_turn, game.turn)), None
        return replace(state, stage=Stage.SHORT, hint=words.too_few(count, game, game.turn, wanted)), None
    state = replace(state, stage=Stage.WATCHING, hint=None) if state.stage is Stage.SHORT else state
    strangers = [die for die in ledger.unexplained if not die.suspect and die.id not in best.moved]
    times = [die.since for die in throw.dice] if throw and throw.chance > (1 - CLEAR) / 5 else []
    odd = throw is not None and "put back, though others are still out" in best.terms
    if len(strangers) in wanted.sizes or odd or (times and max(times) - min(times) < TOGETHER_S / 3):
        return replace(state, hint=state.hint or words.NOT_THROWN), None
    return state, None


def _is_fourth_throw(ledger: Ledger, count: int, game: Game) -> bool:
    last = game.last_turn
    if not (last and game.turn and game.phase is Phase.PLAYING) or game.turn.throws:
        return False
    crew_still_lies = bool(last.crew) and sorted(ledger.counted.elements()) == sorted(last.crew)
    return count == len(last.cargo) or (crew_still_lies and count == DICE - len(last.crew))


# Hindsight


def _second_thoughts(state: Referee, last: Proposal, earlier: Ledger) -> Proposal | None:
    """What the tray's last throw should have been, now that its dice are better seen or more have come to light."""
    lying, new = [die.id in earlier.in_view for die in last.dice], state.ledger.unexplained
    if state.ledger.may_be_in_hand or (state.ledger.covered and any(lying)):
        return None
    reread = last.as_now_read(earlier)
    if all(lying) and reread.faces != last.faces and len(last.moves) > bool(last.before):
        return replace(reread, amend=True)
    if not new:
        return None
    soon = all(lying) and new[0].since - max(die.since for die in last.dice) <= _SAME_THROW_S
    on_a_palm = not any(lying) and _lay_on_a_palm(last, state.ledger)
    as_played = _explain(state, state.ledger, last.game_after) if soon else ()
    if on_a_palm or (soon and not (as_played and as_played[0].outcome is Outcome.NOTHING)):
        whole = _likeliest(_explain(state, earlier, last.game), earlier, last.game)
        if whole and whole.chance > 1 / 2 and (on_a_palm or {d.id for d in last.dice} < {d.id for d in whole.dice}):
            return replace(whole, amend=True)
    return None


def _lay_on_a_palm(last: Proposal, ledger: Ledger) -> bool:
    """Dice that looked too large and then all went at once lay on a hand that could not be made out."""
    gone = [each.gone for each in ledger.old if each.gone and each.lying.id in {die.id for die in last.dice}]
    left, new = [each.left for each in gone], ledger.unexplained
    if not left or max(left) - min(left) >= TOGETHER_S or new[0].since >= max(left) + _SAME_THROW_S:
        return False
    was, now = (median(die.die.size for die in dice) for dice in (last.dice, new))
    return min(die.raised for die in last.dice) > RAISED or (_carried_off(gone) and was / now > 1 + RAISED / 2)


def _carried_off(gone: Sequence[Departure]) -> bool:
    """No hand came over them to take them."""
    return all(each.empty == each.left for each in gone)


def _while_asking(state: Referee, asked: Proposal) -> Result:
    """The dice can answer: by being read better, laid flat or thrown again, or by the next throw being made."""
    ledger, earlier = state.ledger, state.earlier or state.ledger
    if ledger.may_be_in_hand:
        return state, None
    stories = _explain(state, ledger, asked.game_after) or _explain(state, ledger, asked.game)
    better = asked.put_right(stories[0], ledger)
    doubted = {abs(die.id) for die in asked.doubtful}  # a die that may be under another puts both in doubt
    only_the_doubt = better and len(ledger.unexplained) <= sum(abs(die.id) in doubted for die in asked.dice)
    for guess in asked.readings() if ledger.unexplained else ():
        following = _likeliest(_explain(state, ledger, guess.game_after), ledger, guess.game_after)
        if following and following.chance >= FAIR and not only_the_doubt:
            return play(replace(state, earlier=None), guess, unconfirmed=True)
    if ledger.covered:
        return state, None
    if better is None and len(stories[0].thrown) == len(asked.dice) and not asked.amend:
        state, action = decide(replace(state, stage=Stage.WATCHING, earlier=None, proposal=None))
        return replace(state, hint=words.THROWN_AGAIN) if isinstance(action, Play) else state, action
    if better:
        state = replace(state, ledger=ledger.counting(better.dice, stories[0].moved), earlier=earlier, stories=())
    better = (better or asked).as_now_read(state.ledger)
    if asked.doubtful and not better.doubtful and better.chance >= FAIR and not any(die.unseen for die in better.dice):
        return play(replace(state, earlier=None), better, unconfirmed=better.chance < CLEAR)
    changed = better.faces != asked.faces or {die.id for die in better.dice} != {die.id for die in asked.dice}
    return replace(state, proposal=better if changed else asked), None
