import csv
from collections import Counter
from pathlib import Path

import pytest

from vision.pictures import load_picture
from vision.reader import read

PHOTOS = Path(__file__).parents[4] / "shared" / "photos"

pytestmark = [pytest.mark.shared_data, pytest.mark.skipif(not PHOTOS.is_dir(), reason="the photos are not here")]


def test_real_photos_are_read_right_and_never_wrong_while_sure(request):
    right, right_and_sure, wrong_and_sure = Counter(), Counter(), []
    for row in csv.DictReader((PHOTOS / "labels.csv").read_text().splitlines()):
        reading = read(load_picture(PHOTOS / row["file"]))
        groups = [row["view"] if row["faces"] else "no dice", Path(row["file"]).parent.name]
        if reading.faces == sorted(map(int, row["faces"].split())):
            right.update(groups)
            right_and_sure.update(groups if reading.sure else [])
        elif reading.sure:
            wrong_and_sure.append(row["file"])
    assert wrong_and_sure == []
    assert right["overhead"] >= 214
    assert right_and_sure["overhead"] >= 206
    assert right["pi-round-tray"] == 17
    assert right["no dice"] >= 15
    request.applymarker(pytest.mark.xfail(reason="two specks on a fleece are listed as a doubtful 2", strict=True))
    assert right["no dice"] == 16
