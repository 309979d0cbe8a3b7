"""The app with no network under it, and visitors who speak of the game."""

from device.care.care import Care
from device.scoreboard.filming import Filming
from device.scoreboard.one_time_code import Codes
from device.scoreboard.publisher import Publisher
from device.scoreboard.server import build_api
from device.settings.values import Settings
from device.table.table import Table
from tests.web.fake_tray import FakeTray
from web.access import Access
from web.app import create_app
from web.proof import Proofs

LOOPBACK = "127.0.0.1"
# Only ever written into a request's environment: nothing is sent to them.
PHONE, STRANGER = "192.0.2.7", "192.0.2.66"


class Site:
    def __init__(self, data_dir, *, has_stand_button=True, camera="virtual", **access):
        self.now = 0.0
        self.table = Table.in_memory()
        self.tray = FakeTray(self.table, camera, has_stand_button)
        proofs = Proofs(self.tray, Codes(data_dir, self.clock).redeem, self.clock)
        self.publisher = Publisher(self.table, self.tray, proofs)
        care = Care(data_dir, Settings(camera=camera))
        self.api = build_api(self.table, self.tray, self.publisher, proofs, Filming(self.tray, None, care), care)
        self.app = create_app(
            self.api,
            Access(proofs, **access),
            lambda secure: [f"https://{PHONE}:9017/" if secure else f"http://{PHONE}:8654/"],
        )

    def clock(self):
        return self.now

    def visitor(self, address=LOOPBACK):
        client = self.app.test_client()
        client.environ_base["REMOTE_ADDR"] = address
        return Visitor(client)

    def close(self):
        self.publisher.close()
        self.table.close()


class Visitor:
    def __init__(self, client):
        self.client = client

    def get(self, path):
        response = self.client.get(f"/api/{path}")
        assert response.status_code == 200, response.text
        return response.json if response.is_json else response.data

    def post(self, path, **body):
        response = self.client.post(f"/api/{path}", json=body)
        assert response.status_code == 200, response.text
        return response.json

    def refused(self, path, **body):
        """The status, code and sentence."""
        response = self.client.post(f"/api/{path}", json=body)
        return response.status_code, response.json.get("code"), response.json.get("error")

    def start(self, *players, **rules):
        return self.post("game", players=players or ["Red", "Blue"], rules=rules)

    def throw(self, *faces, **more):
        return self.post("throw", faces=faces, **more)

    def score(self, *cargo):
        self.throw(6, 5, 4, *cargo)
        return self.post("stand")
