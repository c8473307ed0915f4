#!/usr/bin/env bash
# What record and record-samples share. Each log is OUT/TOOL.CASE.log: a line
# "STATUS COMMAND", then the output, with this machine's paths and hosts replaced.
set -uo pipefail
[ $# -ge 1 ] || { echo "usage: $0 OUT [PART...]" >&2; exit 2; }
mkdir -p "$1" && out=$(realpath "$1") && work=$(mktemp -d) || exit 1
shift
trap 'rm -rf "$work"' EXIT
python_home=$(python -c 'import sys; print(sys.prefix)')

log() { # log NAME COMMAND
  bash -c "$2" >"$work/output" 2>&1 </dev/null
  { echo "$? $2"; cat "$work/output"; } |
    sed -E "s|$work|/home/ann|g; s|$python_home|/usr|g; s|127\.0\.0\.1(:[0-9]+)?|packages.example.com|g" >"$out/$1.log"
}
enter() { mkdir -p "$work/$1" && cd "$work/$1" || exit 1; }
spoil() { # spoil FILE OLD NEW
  python -c 'import sys; p, a, b = sys.argv[1:]; s = open(p).read(); assert a in s, p; open(p, "w").write(s.replace(a, b, 1))' "$@"
}
commit() { git -C "$1" add -A && git -C "$1" -c user.name=Ann -c user.email=ann@example.com commit -qm "$2"; }
