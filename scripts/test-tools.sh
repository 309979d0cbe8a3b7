#!/bin/bash
# Installs the programs that the tests drive. The argument is a Python that has Playwright.
set -euo pipefail

has_chromium() { [[ -n ${CHROMIUM-} ]] || command -v chromium-headless-shell || command -v chromium || command -v chromium-browser; } >/dev/null

if command -v apt-get >/dev/null; then
  packages=(fonts-dejavu-core fonts-liberation fonts-noto-color-emoji fonts-unifont git mosquitto)
  packages+=(shellcheck systemd webkit2gtk-driver xauth xvfb)
  packages+=(gir1.2-gst-rtsp-server-1.0 gstreamer1.0-plugins-good gstreamer1.0-plugins-ugly python3-gi) # an RTSP camera
  # Ubuntu's package only installs a snap, so there Playwright's own Chromium is used.
  has_chromium || grep -qsi ubuntu /etc/os-release || packages+=(chromium-headless-shell)
  "$(dirname "$0")/apt.sh" "${packages[@]}" || echo "Going on. The tests of a missing program are skipped." >&2
fi

if ! has_chromium && ! "$1" -m playwright install chromium; then
  echo "The page's tests need Chromium. Install it, or give the path of a Chrome: CHROMIUM=PATH make test" >&2
  exit 1
fi
