"""Stands in for systemd's end of the notification socket, whose abstract name is the argument."""

import socket
import sys

with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
    channel.bind("\0" + sys.argv[1])
    channel.settimeout(60)
    print("listening", flush=True)
    heard = []
    while b"READY=1" not in heard or heard.count(b"WATCHDOG=1") < 2:
        heard.append(channel.recv(100))
    print("ready and alive", flush=True)
    while channel.recv(100) != b"STOPPING=1":
        pass
print("stopping")
