"""GStreamer's RTSP server with a still picture in H.264, for the system's Python. It prints its port."""

import gi

gi.require_version("GstRtspServer", "1.0")
from gi.repository import GLib, Gst, GstRtspServer  # noqa: E402

Gst.init(None)
film, server, logins = GstRtspServer.RTSPMediaFactory(), GstRtspServer.RTSPServer(), GstRtspServer.RTSPAuth()
film.set_launch(
    "videotestsrc is-live=true pattern=smpte75 ! video/x-raw,format=I420,width=320,height=240,framerate=15/1 "
    "! x264enc tune=zerolatency pass=quant quantizer=30 ! rtph264pay name=pay0"
)
token, rights = GstRtspServer.RTSPToken(), GstRtspServer.RTSPPermissions()
token.set_string("media.factory.role", "viewer")
for right in ("access", "construct"):
    rights.add_permission_for_role("viewer", f"media.factory.{right}", True)
film.set_permissions(rights)
logins.add_basic(GstRtspServer.RTSPAuth.make_basic("ann", "secret"), token)
server.set_auth(logins)
server.set_address("127.0.0.1")
server.set_service("0")
server.get_mount_points().add_factory("/live", film)
server.attach(None)
print(server.get_bound_port(), flush=True)
GLib.MainLoop().run()
