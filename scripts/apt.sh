#!/bin/bash
# Installs whichever of the named Debian packages are missing, through sudo unless run as root.
set -euo pipefail

missing=()
for package; do
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
done
[[ ${#missing[@]} -gt 0 ]] || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive flock /var/lib/apt) # apt-get update does not wait for its turn
[[ $EUID -eq 0 ]] || as_root=(sudo "${as_root[@]}")
echo "Installing from apt: ${missing[*]}"
if ! "${as_root[@]}" apt-get update -qq ||
  ! "${as_root[@]}" apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=600 "${missing[@]}"; then
  echo "That failed. As root, run: apt-get install ${missing[*]}" >&2
  exit 1
fi
