#!/bin/bash
# Boots Debian 12 in qemu, with no KVM and no network, and runs inside.sh there. As root: make test-service
# The system is built once, in the folder given, and each run starts from a copy of it.
set -euo pipefail

HERE=$(dirname "$(readlink -f "$0")")
PROJECT=$(readlink -f "$HERE/../../..")
CACHE=${1:-/var/tmp/cargotray-test-service}
[[ $EUID -eq 0 ]] || {
  echo "Building a Debian system needs root. Run: sudo make test-service" >&2
  exit 1
}
"$PROJECT/scripts/apt.sh" e2fsprogs mmdebstrap python3-pip qemu-system-x86

# The installer's packages are put in beforehand, because apt is slow under emulation. ../installer tests that step.
read -rd '' -a packages < <(sed -n '/^PACKAGES=(/,/^)/{/[()]/!p}' "$PROJECT/systemd/install.sh") || true
packages+=(curl dbus initramfs-tools jq kmod systemd-sysv udev)
SYSTEM=$CACHE/$(echo "${packages[*]}" | cksum | cut -d ' ' -f 1)

# gpio-sim is only in the backports kernel. Pi OS has gpiozero 2 and lgpio, which Debian lacks.
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the new root as $1.
build_system() {
  rm -rf --one-file-system "$SYSTEM.part"
  mkdir -p "$CACHE"
  unshare --mount --pid --fork --kill-child --mount-proc \
    mmdebstrap --mode=root --variant=minbase --architectures=amd64 --include="${packages[*]}" \
    --dpkgopt=force-unsafe-io --aptopt='Acquire::Check-Valid-Until "false"' --aptopt='Acquire::Check-Date "false"' \
    --setup-hook='sed -n "s/ bookworm / bookworm-backports /p" "$1/etc/apt/sources.list" \
      >"$1/etc/apt/sources.list.d/backports.list"' \
    --customize-hook='printf "MODULES=list\nCOMPRESS=gzip\n" >"$1/etc/initramfs-tools/conf.d/small"' \
    --customize-hook='printf "%s\n" virtio_pci virtio_blk ext4 crc32c_generic >>"$1/etc/initramfs-tools/modules"' \
    --customize-hook='chroot "$1" apt-get install -y --target-release bookworm-backports linux-image-amd64' \
    bookworm "$SYSTEM.part"
  python3 -m pip install --quiet --no-deps --only-binary :all: --python-version 3.11 \
    --platform manylinux_2_34_x86_64 --target "$SYSTEM.part/usr/local/lib/python3.11/dist-packages" \
    gpiozero==2.0.1 lgpio
  mv "$SYSTEM.part" "$SYSTEM"
}
[[ -d $SYSTEM ]] || build_system

WORK=$(mktemp -d -p "$CACHE")
trap 'rm -rf --one-file-system "$WORK"' EXIT
ROOT=$WORK/root
cp -al "$SYSTEM" "$ROOT"
mkdir "$ROOT/root/project"
tar -C "$PROJECT" -c --exclude __pycache__ pyproject.toml README.md LICENSE device vision web systemd tests/systemd |
  tar -C "$ROOT/root/project" -x
# The one change to the product: a PC has no device tree, so the board's name is read from a file.
sed -i 's|/proc/device-tree/model|/etc/board-model|' "$ROOT/root/project/device/host/pi_model.py"
echo 'Raspberry Pi 4 Model B Rev 1.4' >"$ROOT/etc/board-model"
cat >"$ROOT/etc/systemd/system/service-test.service" <<'UNIT'
[Unit]
After=multi-user.target
FailureAction=poweroff
[Service]
ExecStart=/root/project/tests/systemd/machine/inside.sh
Environment=LANG=C.UTF-8
StandardOutput=file:/dev/ttyS1
[Install]
WantedBy=multi-user.target
UNIT
cp "$HERE/board.service" "$ROOT/etc/systemd/system"
systemctl --quiet --root "$ROOT" enable service-test board
touch "$ROOT/throwaway"
mkfs.ext4 -q -d "$ROOT" "$WORK/disk" 4G

# With -icount the guest's clock counts its instructions, a thousand million a second, so the unit's real time
# limits hold however slow or busy this computer is.
boot() {
  timeout --foreground 2h nice qemu-system-x86_64 -accel tcg -icount shift=0,sleep=off -rtc clock=vm \
    -smp 1 -m 1024 -nodefaults -nic none -display none -no-reboot \
    -kernel "$ROOT/vmlinuz" -initrd "$ROOT/initrd.img" -drive "file=$WORK/disk,format=raw,if=virtio,cache=unsafe" \
    -append 'root=/dev/vda rw console=ttyS0 quiet panic=-1 mitigations=off systemd.hostname=cargotray' \
    -serial "file:$CACHE/console.log" -serial stdio </dev/null | tee "$WORK/output"
}

echo "Booting. The console's messages go to $CACHE/console.log"
for _ in first second third; do
  boot
  ! grep -q '^FAILED' "$WORK/output" || exit 1
done
grep -q '^The service passed' "$WORK/output"
