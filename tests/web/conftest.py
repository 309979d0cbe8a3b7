import pytest

from device.care.care import Care
from device.scoreboard.server import serve
from device.settings.values import Settings
from device.table.table import Table
from tests.web.fake_tray import FakeTray
from tests.web.site import Site


@pytest.fixture
def make_site(tmp_path):
    """The real table and app with a fake tray, behind Flask's test client."""
    made = []

    def make(**options):
        made.append(Site(tmp_path, **options))
        return made[-1]

    yield make
    for site in made:
        site.close()


@pytest.fixture
def site(make_site):
    return make_site()


@pytest.fixture
def tablet(site):
    return site.visitor()


@pytest.fixture
def server(tmp_path):
    """The same under cheroot, on a free port of loopback."""
    table = Table.in_memory()
    server = serve(table, FakeTray(table), Care(tmp_path, Settings(port=0)))
    yield server
    server.close()
    table.close()
