"""Ship, Captain and Crew under any house rules. Pure and immutable: faces and choices in, a new game out."""

from device.rules.advice import Advice, Goal, advise
from device.rules.correction import Correction, correct, replay
from device.rules.engine import play
from device.rules.errors import BadInput, IllegalMove
from device.rules.game import MOST_PLAYERS, Ending, Game, Phase, Player, Round, RoundState, Seat
from device.rules.house import DICE, HouseRules, NextStarter, Order, Scoring, Starter, Ties
from device.rules.legal_moves import legal, stand_score, standing_wins
from device.rules.moves import (
    CallLastRound,
    ChooseStarter,
    EndEarly,
    HandTurn,
    Join,
    Leave,
    Move,
    Rebuy,
    SitOut,
    Skip,
    Stand,
    Throw,
    move_from_json,
    move_to_json,
)
from device.rules.names import clean_name, name_key
from device.rules.ranking import Stake
from device.rules.seating import new_game, no_round_follows
from device.rules.turn import ROLE_NAMES, Roll, Turn, TurnEnd, take_aboard

__all__ = [
    "DICE",
    "MOST_PLAYERS",
    "ROLE_NAMES",
    "Advice",
    "BadInput",
    "CallLastRound",
    "ChooseStarter",
    "Correction",
    "EndEarly",
    "Ending",
    "Game",
    "Goal",
    "HandTurn",
    "HouseRules",
    "IllegalMove",
    "Join",
    "Leave",
    "Move",
    "NextStarter",
    "Order",
    "Phase",
    "Player",
    "Rebuy",
    "Roll",
    "Round",
    "RoundState",
    "Scoring",
    "Seat",
    "SitOut",
    "Skip",
    "Stake",
    "Stand",
    "Starter",
    "Throw",
    "Ties",
    "Turn",
    "TurnEnd",
    "advise",
    "clean_name",
    "correct",
    "legal",
    "move_from_json",
    "move_to_json",
    "name_key",
    "new_game",
    "no_round_follows",
    "play",
    "replay",
    "stand_score",
    "standing_wins",
    "take_aboard",
]
