#!/bin/bash
# Runs `make TARGET` unless it has passed with these very files: when-changed.sh TARGET PATH...
# A pass is noted in .ci/passed, which is committed with the change.
set -euo pipefail
cd "$(dirname "$0")/.."

target=$1
shift
files=$(git ls-files -z -- "$@" | xargs -0 git hash-object | git hash-object --stdin)
if ! grep -qsx "$files" ".ci/passed/$target"; then
  make "$target"
  mkdir -p .ci/passed
  echo "$files" >".ci/passed/$target"
fi
