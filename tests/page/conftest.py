from contextlib import ExitStack
from unittest.mock import patch

import pytest

from tests.page.browser import Tablet
from tests.page.rig import Rig


@pytest.fixture
def rig(tmp_path):
    """As on a Pi, the tablet is not trusted until it proves that it is at the table."""
    with patch("web.access.is_loopback", lambda: False), Rig(tmp_path) as rig:
        yield rig


@pytest.fixture
def open_tablet(rig):
    with ExitStack() as tablets:
        yield lambda *size, **options: tablets.enter_context(Tablet(rig.port, *size, **options))


@pytest.fixture
def tablet(open_tablet):
    """On the new-game screen."""
    return open_tablet()


@pytest.fixture
def playing(rig, open_tablet):
    """A tablet on which Red is about to throw against Blue, in a race to 100."""
    rig.new_game()
    return open_tablet()
