#!/bin/sh
# Becomes the memo binary that npm chose for this machine. Hooks call memo on
# every step of an agent, so this is not JavaScript: Node takes longer to start
# than a hook takes to run.
self=$(command -p readlink -f -- "$0") || self=$0 # a harness may give no PATH
package=${self%/bin/*}

system() {
  case $(command -p uname -s) in
  Linux) os=linux ;;
  Darwin) os=darwin ;;
  MINGW* | MSYS* | CYGWIN*) os=win32 ;;
  *) os=$(command -p uname -s) ;;
  esac
  cpu=$(command -p uname -m)
  case $cpu in
  x86_64) cpu=x64 ;;
  aarch64) cpu=arm64 ;;
  esac
  echo "$os-$cpu"
}

# There is one candidate, unless machines share the folder.
choose() {
  if [ $# -eq 1 ]; then
    binary=$1
  else
    binary=${1%/memo-*/bin/*}/memo-$(system)/bin/memo
  fi
  [ -f "$binary" ]
}

# npm nests the dependencies of a global package. Others put them beside it.
if choose "$package"/node_modules/@memo/memo-*/bin/memo* || choose "${package%/*}"/memo-*/bin/memo*; then
  exec "$binary" "$@"
fi

echo "memo: its binary, the package @memo/memo-$(system), is not installed
run \`npm install -g --include=optional @memo/memo\`
there are binaries for Linux and macOS (x64, arm64) and Windows (x64); elsewhere, use \`go install\`" >&2
exit 1
