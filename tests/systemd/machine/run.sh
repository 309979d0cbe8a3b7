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

# The dependencies are put in beforehand, because apt is slow under emulation. ../installer tests that step.
mapfile -t packages < <(sed -n '/^Depends:/,/^[^ ]/s/^ \([a-z].*\),$/\1/p' "$PROJECT/debian/control")
packages+=(python3-pip python3-setuptools python3-waitress python3-wheel) # for the released install script
packages+=(curl dbus initramfs-tools jq kmod systemd-sysv udev)
SYSTEM=$CACHE/$(echo "${packages[*]}" | cksum | cut -d ' ' -f 1)

bootstrap() {
  unshare --mount --pid --fork --kill-child --mount-proc \
    mmdebstrap --mode=root --architectures=amd64 --dpkgopt=force-unsafe-io \
    --aptopt='Acquire::Check-Valid-Until "false"' --aptopt='Acquire::Check-Date "false"' "$@"
}

# Only the kernel from Debian 13's backports has gpio-sim. Pi OS has gpiozero 2 and lgpio, which Debian 12 lacks.
# shellcheck disable=SC2016 # mmdebstrap gives its hooks the new root as $1.
build_system() {
  local kernel=$CACHE/kernel version
  rm -rf --one-file-system "$SYSTEM.part" "$kernel"
  mkdir -p "$CACHE"
  bootstrap --variant=extract --include=linux-image-amd64 --aptopt='APT::Default-Release "trixie-backports"' \
    --setup-hook='sed -n "s/ trixie / trixie-backports /p" "$1/etc/apt/sources.list" \
      >"$1/etc/apt/sources.list.d/backports.list"' trixie "$kernel"
  bootstrap --variant=minbase --include="${packages[*]}" bookworm "$SYSTEM.part"
  version=$(ls "$kernel/usr/lib/modules")
  mv "$kernel/usr/lib/modules" "$SYSTEM.part/usr/lib"
  cp "$(find "$kernel" "$SYSTEM.part/usr/lib/modules" -type f -name 'vmlinuz*' -print -quit)" "$SYSTEM.part/vmlinuz"
  rm -rf --one-file-system "$kernel"
  printf 'MODULES=list\nCOMPRESS=gzip\n' >"$SYSTEM.part/etc/initramfs-tools/conf.d/small"
  printf '%s\n' virtio_pci virtio_blk ext4 >>"$SYSTEM.part/etc/initramfs-tools/modules"
  echo CONFIG_RD_GZIP=y >"$SYSTEM.part/boot/config-$version"
  chroot "$SYSTEM.part" sh -c 'depmod "$1" && mkinitramfs -o /initrd.img "$1"' - "$version"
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
# The one change to the product: a PC has no device tree, so the board's name is read from a file.
"$HERE/../prepare.sh" "$ROOT/root/project" 's|/proc/device-tree/model|/etc/board-model|'
echo 'Raspberry Pi 4 Model B Rev 1.4' >"$ROOT/etc/board-model"
# So is its revision, by gpiozero.
sed -i 's|/proc/cpuinfo|/etc/board-revision|' "$ROOT/usr/local/lib/python3.11/dist-packages/gpiozero/pins/local.py"
echo 'Revision: c03114' >"$ROOT/etc/board-revision"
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
systemctl --quiet --root "$ROOT" mask apt-daily{,-upgrade}.timer e2scrub_reap getty.target ldconfig
touch "$ROOT/throwaway"
mkfs.ext4 -q -d "$ROOT" "$WORK/disk" 4G

# With -icount the guest's clock counts its instructions, a thousand million a second, so the unit's real time
# limits hold however slow or busy this computer is. On qemu's default processor the tray meets an illegal instruction.
boot() {
  timeout --foreground 4h nice qemu-system-x86_64 -accel tcg -icount shift=0,sleep=off -rtc clock=vm \
    -cpu Nehalem -smp 1 -m 1024 -nodefaults -nic none -display none -no-reboot \
    -kernel "$ROOT/vmlinuz" -initrd "$ROOT/initrd.img" -drive "file=$WORK/disk,format=raw,if=virtio,cache=unsafe" \
    -append 'root=/dev/vda rw console=ttyS0 quiet panic=-1 mitigations=off systemd.hostname=cargotray' \
    -serial "file:$CACHE/console.log" -serial stdio </dev/null | tee "$WORK/output"
}

echo "Booting. The console's messages go to $CACHE/console.log"
for _ in first second third fourth; do
  boot
done
grep -q '^The service passed' "$WORK/output"
