"""A game in the simulator that training uses, with chosen dice and a good camera. It is quicker than an `Evening`."""

from contextlib import contextmanager

from device.status import Press
from tests.device.referee.followed import Followed
from training.following.detector import Detector
from training.following.hands import Hands, Person
from training.following.room import Room
from training.following.styles import STYLES
from training.following.world import Die, World
from training.randomness import RandomGenerator
from vision.watch.follower import Verdict

ROOM = Room(
    width=20, height=15, margin=0, friction=50, bounce=0.5, interval=1 / 15, drops=0, echoes=0, stalls=0, blur=0.015,
    slant=(0, 0), rim=0, size_error=0.015, jitter=0.01, nerve=0.5, flaws=0, hand_ghosts=0, marks=0, restless=0,
    hunts=0, wobble=0, drift=0, leans=0, stops_at=2, unnoticed=0, softness=0, unevenness=0.01,
    slides_at=4, gives=0.6, tips=0, at_first=1, floor=(1.7, -0.5, -0.3), tints=0.02, lost_pips=0, grip=1,
    on_edge=0.6,
)  # fmt: skip
PERSON = Person(1.5, 2.3, 1, 0, 1, 1, (), {}, "leave", (0, 0), (1, 0, 0, 0))


class Unknockable(World):
    """Dice end on the faces that they were given."""

    def _collide(self, die, other):
        fate = other.fate
        super()._collide(die, other)
        other.fate = fate


class Simulated(Followed):
    def __init__(self, names=("Red", "Blue"), seed=0, **rules):
        super().__init__(names, rules)
        self.world = Unknockable(ROOM, RandomGenerator(f"made up {seed}"))
        self.hands, self.seen, self._filter = Hands(self.world, PERSON), [], lambda observation: observation
        self.world.film = Detector(self.world, self._hear).film
        self.wait()

    def _hear(self, observation, _):
        if observation := self._filter(observation):
            self.seen.append(observation)
            self.pipeline.observe(observation)

    @property
    def dice(self):
        return self.world.dice

    def wait(self, seconds=1.0):
        self.world.wait(seconds)

    def let_go(self, *faces, style="toss"):
        """Returns while the dice still roll."""
        dice = [Die(face) for face in faces]
        STYLES[style][0](self.hands, dice, lambda *_: None, self.world.spot(4))
        self.hands.leave(wait=False)
        return dice

    def settle(self):
        self.world.settle()
        self.wait(1.5)

    def throw(self, *faces, style="toss", unclear=()):
        self.unclear = set(unclear)
        dice = self.let_go(*faces, style=style)
        self.settle()
        self.unclear = set()
        return dice

    def throw_a_stack(self, upper, lower):
        top, under = self.let_go(upper, lower)
        self.wait(0.15)
        top.stop()
        under.stop()
        top.x, top.y = under.x + 0.1, under.y
        self.world.stack(top, under)
        self.wait(3)

    def pick_up(self, *which):
        """Dice, or faces, of which the last to be thrown is meant. With none, all."""
        dice = []
        for each in which or self.dice:
            dice.append(next(die for die in reversed(self.dice) if each in (die, die.face) and die not in dice))
        self.hands.gather(dice)
        self.hands.leave()
        self.wait(0.5)

    def press(self, press=Press.STAND):
        self.pipeline.press(press)
        self.wait()

    @contextmanager
    def in_the_dark(self):
        self.world.blind_until = self.world.t + 1000
        yield
        self.world.blind_until = self.world.t + 2
        self.wait(4)

    @contextmanager
    def cut_out(self):
        """What happens meanwhile is cut from the film, which runs on with no gap."""
        began, before, self._filter = self.world.t, self._filter, lambda _: None
        yield
        cut = self.world.t - began
        self._filter = lambda observation: before(observation._replace(t=observation.t - cut))

    @contextmanager
    def askew(self, face, sides):
        """Meanwhile, dice with that face look so far askew, and the others not at all."""

        def measured(observation):
            found = observation.detections
            return observation._replace(
                detections=found and tuple(each._replace(askew=sides * (each.value == face)) for each in found)
            )

        before, self._filter = self._filter, measured
        yield
        self._filter = before

    def read_better(self, was, now):
        """The die that was read as `was` is read again where it lies, and taken for `now`."""
        (track,) = (each for each in self.pipeline.referee.follower.tracker.in_view if each.reading.value == was)
        chances = tuple(float(face == now) for face in range(1, 7))
        track.reading, track.chances = track.reading._replace(chances=chances), chances
        self.pipeline.referee.follower.look_again()
        self.wait(2)

    def see_clearly(self):
        """The reader's doubts end."""
        self.unclear, self._doubted = set(), []
        self.wait(3)

    def hesitate(self, chance, busy=0.0):
        """The follower gives its likeliest dice only that chance, until `follower.verdict` is deleted."""
        follower = self.pipeline.referee.follower
        judged = follower.verdict
        follower.verdict = lambda wanted: Verdict(
            [each._replace(chance=chance) for each in judged(wanted).candidates[:1]], busy
        )
        return follower
