#!/bin/bash
# Makes the kernel's simulated devices look like a Pi 4's: the header's pins, a USB camera and a display on I2C.
set -euo pipefail
[[ -e /throwaway ]]

# Raspberry Pi OS has these groups and rules.
groupadd --system --force gpio
mkdir -p /run/udev/rules.d
cat >/run/udev/rules.d/99-board.rules <<'RULES'
SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"
KERNEL=="video0", SYMLINK+="v4l/by-id/usb-vivid-video-index0"
RULES
udevadm control --reload

modprobe gpio-sim
mountpoint -q /sys/kernel/config || mount -t configfs configfs /sys/kernel/config
chip=/sys/kernel/config/gpio-sim/header
mkdir -p "$chip/bank"
echo 58 >"$chip/bank/num_lines"
echo pinctrl-bcm2711 >"$chip/bank/label"
echo 1 >"$chip/live"

modprobe vivid node_types=0x1 num_inputs=1 input_types=0
# The PC's own SMBus controller is bus 0, so this is bus 1, as on a Pi's header.
modprobe i2c-piix4
modprobe i2c-dev
modprobe i2c-stub chip_addr=0x3c
udevadm settle
