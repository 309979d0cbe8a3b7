"""What restarts from the page leave behind: `python -m benchmarks.restarts`. Linux only; it needs mosquitto."""

import os
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, Popen

from benchmarks._running import HOST, Running, free_port

RESTARTS, MOST_GROWTH_MB = 20, 10
_WORK_SECONDS = 1.5  # for the virtual tray to be filmed and read


def _restart(tray: Running) -> None:
    boot = now = tray.api("care/restart", {})["boot"]
    while now == boot:
        time.sleep(0.1)
        with suppress(OSError):
            now = tray.api("state")["boot"]


def main() -> None:
    port, mosquitto = free_port(), shutil.which("mosquitto", path=f"{os.environ['PATH']}:/usr/sbin") or "mosquitto"
    with tempfile.TemporaryDirectory() as name, Popen([mosquitto, "-p", str(port)], stderr=DEVNULL) as broker:
        (settings := Path(name) / "tray.toml").write_text(f'[mqtt]\nhost = "{HOST}"\nport = {port}\n')
        levels = []
        with Running(Path(name) / "games", more=["--camera", "virtual", "--config", str(settings)]) as tray:
            tray.wait_for_page()
            for _ in range(RESTARTS + 1):
                time.sleep(_WORK_SECONDS)
                levels.append((tray.resident_mb(), len(list(Path(f"/proc/{tray.process.pid}/fd").iterdir()))))
                _restart(tray)
        broker.kill()
    megabytes, files = zip(*levels, strict=True)
    print("resident MB at the start and after each restart:", *(f"{each:.0f}" for each in megabytes))
    print("open files:", *files)
    print(f"growth: {megabytes[-1] - megabytes[0]:.1f} MB (under {MOST_GROWTH_MB} is wanted)")
    sys.exit(megabytes[-1] - megabytes[0] >= MOST_GROWTH_MB or min(files[-3:]) > files[0])


if __name__ == "__main__":
    main()
