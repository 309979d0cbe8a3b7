"""How wrong the follower's network is about each example, given its logits of the outcomes and of each track."""

from typing import Any

import torch
from torch.nn import functional

from vision.watch.follower import BUSY, KINDS, THROWS, Fact
from vision.watch.inputs import DICE, FACES, LEGAL

IDENTITY = 16
_EXACT = 0.15  # the weight of naming the very tracks, against naming any that have the right faces
_TIMING = 0.35  # the weight of knowing when dice have stopped, against knowing what they were
_STACKS, _OUT_OF_TURN, _FACTS, _IDENTITIES = 0.3, 0.03, 0.015, 0.01  # and those of the other things that it learns


def losses(batch: Any, outcome_logits: Any, track_logits: Any) -> tuple[Any, Any]:
    """The loss on what the referee uses, and that on what only helps the network to learn."""
    member_logits, fact_logits, places = track_logits.split([KINDS, len(Fact), IDENTITY], -1)
    bits = torch.arange(len(Fact), device=fact_logits.device)
    facts = _cross_entropy(fact_logits, batch.facts[..., None] >> bits & 1).sum(1)
    same = batch.identities[:, :, None] == batch.identities[:, None]
    identities = _cross_entropy(places @ places.swapaxes(1, 2) / 4 - 2, same).triu(1).sum((1, 2))
    throws = _throw_losses(batch, outcome_logits, member_logits)
    used = throws + _STACKS * facts[:, Fact.STACKED] + _OUT_OF_TURN * facts[:, Fact.OUT_OF_TURN]
    return used, _FACTS * facts[:, Fact.REAL :].sum(1) + 2 * _IDENTITIES * identities


def chance_of_counting(batch: Any, outcome_logits: Any, track_logits: Any) -> Any:
    """That of the likeliest throw that the rules allow."""
    chances, kinds = (outcome_logits.softmax(1)[:, THROWS:] * batch.scenes[:, LEGAL]).max(1)
    logits = track_logits.take_along_dim(kinds[:, None, None], 2)[..., 0]
    best = logits.argsort(1, descending=True).argsort(1) <= (kinds % DICE)[:, None]
    return chances * (_log_odds_of_faces(batch, logits, best) - _log_odds(logits, best.sum(1))).exp()


def _cross_entropy(logits: Any, truth: Any) -> Any:
    return functional.binary_cross_entropy_with_logits(logits, truth.float(), reduction="none")


def _throw_losses(batch: Any, outcome_logits: Any, member_logits: Any) -> Any:
    """Minus the log of the chance given to the outcome with its faces."""
    outcomes, members = batch.outcomes, batch.members
    logits = member_logits.take_along_dim((outcomes - THROWS).clamp(min=0)[:, None, None], 2)[..., 0]
    right = _EXACT * (logits * members).sum(1) + (1 - _EXACT) * _log_odds_of_faces(batch, logits, members)
    which = _log_odds(logits, members.sum(1)) - right
    busy, others = outcome_logits[:, BUSY], outcome_logits.index_fill(1, outcomes.new_tensor([BUSY]), -1e4)
    when = _cross_entropy(busy - others.logsumexp(1), outcomes == BUSY)
    return _TIMING * when + (functional.cross_entropy(others, outcomes, reduction="none") + which) * (outcomes != BUSY)


def _log_odds_of_faces(batch: Any, logits: Any, members: Any) -> Any:
    """Summed over all sets of tracks that show the same faces as the members."""
    shows = functional.one_hot(batch.tracks[..., FACES].argmax(2), 6).swapaxes(1, 2).bool()
    return _log_odds(logits[:, None].masked_fill(~shows, -torch.inf), (shows & members[:, None]).sum(2)).sum(1)


def _log_odds(logits: Any, sizes: Any) -> Any:
    """Summed over all sets of that many tracks. A set's odds are the product of its tracks'."""
    odds = logits.double().clamp(max=100).exp()
    sums = [torch.ones_like(odds), odds.cumsum(-1)]  # over sets of 0, 1 and more among the first n tracks
    for _ in range(DICE - 1):
        sums.append((odds * functional.pad(sums[-1][..., :-1], (1, 0))).cumsum(-1))
    return torch.stack([each[..., -1] for each in sums], -1).take_along_dim(sizes[..., None], -1)[..., 0].log().float()
