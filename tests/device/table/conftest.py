import pytest

from device.table.table import Table


@pytest.fixture
def table():
    table = Table.in_memory()
    yield table
    table.close()


@pytest.fixture
def open_table(tmp_path):
    """Opens the test's data folder, or another, and closes whatever is left open."""
    opened = []

    def open_(folder=tmp_path):
        opened.append(Table.open(folder))
        return opened[-1]

    yield open_
    for table in opened:
        table.close()
