"""The real appliance, with a browser as its camera, over HTTPS. A proxy's header makes a client a stranger."""

import http.client
import json
import ssl
from contextlib import closing
from urllib.parse import urlsplit

import cv2
import pytest

from device.appliance import running
from device.care.care import Care
from device.settings.values import Settings
from device.virtual.tray import VirtualTray

STRANGER = {"X-Forwarded-For": "192.0.2.7"}
FRAME = cv2.imencode(".jpg", VirtualTray().picture())[1].tobytes()


def ask(appliance, path, body=None, headers=()):
    context = ssl.create_default_context()
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    port = urlsplit(appliance.server.secure_urls()[0]).port
    kind = "image/jpeg" if isinstance(body, bytes) else "application/json"
    with closing(http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=30)) as connection:
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, data, {"Content-Type": kind, **dict(headers)})
        answer = connection.getresponse()
        return answer.status, json.load(answer) if answer.headers.get_content_subtype() == "json" else answer.read()


def invited(appliance):
    return STRANGER | {"X-Camera-Token": ask(appliance, "/api/camera/invitation")[1]["url"].partition("#")[2]}


def tray(folder, camera="browser"):
    return running(Care(folder, Settings(camera=camera, port=0)), pytest.fail)


def test_only_the_host_and_a_device_with_the_token_send_frames_or_see_them(tmp_path):
    with tray(tmp_path) as appliance:
        phone = invited(appliance)
        for outsider in (STRANGER, STRANGER | {"X-Camera-Token": "guess"}, STRANGER | {"X-Camera-Token": ""}):
            for path, body in (
                ("camera/frame?t=1", b"x"),
                ("camera/start", {}),
                ("picture", None),
                ("camera/invitation", None),
            ):
                assert ask(appliance, f"/api/{path}", body, outsider)[0] == 403
        assert ask(appliance, "/api/camera/frame?t=1", FRAME, phone)[0] == 200
        assert ask(appliance, "/api/camera/frame?t=1", FRAME)[1]["code"] == "taken"
        assert ask(appliance, "/api/picture?whole=1", None, phone)[0] == 403
        ask(appliance, "/api/camera/new-token", {})
        assert ask(appliance, "/api/camera/start", {}, phone)[0] == 403


def test_the_token_and_the_certificate_outlast_a_restart_and_are_private(tmp_path):
    with tray(tmp_path) as appliance:
        phone, certificate = invited(appliance), (tmp_path / "certificate.pem").read_bytes()
    with tray(tmp_path) as appliance:
        assert ask(appliance, "/api/camera/frame?t=1", FRAME, phone)[0] == 200
    assert (tmp_path / "certificate.pem").read_bytes() == certificate
    assert [(tmp_path / name).stat().st_mode & 0o077 for name in ("certificate.pem", "camera-token")] == [0, 0]


def test_a_damaged_certificate_is_made_again(tmp_path):
    (tmp_path / "certificate.pem").write_text("For: 127.0.0.1\n-----BEGIN")
    with tray(tmp_path) as appliance:
        assert ask(appliance, "/camera")[0] == 200


def test_a_frame_past_a_limit_is_refused(tmp_path):
    with tray(tmp_path) as appliance:
        assert ask(appliance, "/api/camera/frame?t=1", b"", {"Content-Length": "1000001"})[0] == 413
        for query in ("", "t=nan", "t=-1", "t=1&scale=0"):
            assert ask(appliance, f"/api/camera/frame?{query}", b"x")[1]["code"] == "bad_input"


@pytest.mark.parametrize(("camera", "status"), [("auto", 200), ("none", 409)])
def test_a_phone_makes_itself_the_camera_only_if_none_has_been_chosen(tmp_path, camera, status):
    with tray(tmp_path, camera) as appliance:
        assert ask(appliance, "/api/state")[1]["camera_unchosen"] is (camera == "auto")
        assert ask(appliance, "/api/camera/start", {}, invited(appliance))[0] == status
    assert Care(tmp_path, Settings(camera=camera)).settings.camera == ("browser" if status == 200 else camera)


def test_a_restart_keeps_the_https_port_though_the_usual_one_is_another(tmp_path):
    care = Care(tmp_path, Settings(camera="browser", port=0))
    with running(care, pytest.fail) as appliance:
        (first,) = appliance.server.secure_urls()
    with running(care, pytest.fail) as appliance:
        assert appliance.server.secure_urls() == [first]
