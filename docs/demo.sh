#!/bin/sh
# Runs memo's main job on a small repo: a note written in one clone reaches
# another, until the code there changes. It works in a temporary folder with a
# HOME of its own, and removes it afterwards. Set MEMO to skip the build.
set -eu

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
if [ -z "${MEMO:-}" ]; then
  echo "Building memo; the first time takes a few minutes." >&2
  MEMO=$work/memo
  (cd "$(dirname "$0")/.." && go build -o "$MEMO" ./cmd/memo)
fi

apart() { env -i HOME="$work" PATH="$(dirname "$MEMO"):$PATH" "$@"; }
show() {
  printf '$ %s\n' "$1"
  apart sh -c "$1"
}

cd "$work"
apart git config --global user.name demo
apart git config --global user.email demo@example.com
apart git init -q -b main shop
cat >shop/upload.ts <<'CODE'
export function upload(file: File, tries = 3) {
  return retry(tries, () => fetch("/files", { method: "PUT", body: file }));
}
CODE
apart git -C shop add .
apart git -C shop commit -qm "Add uploads"
apart git clone -q shop other-clone
apart git -C shop remote add origin git@example.com:acme/shop.git
apart git -C other-clone remote set-url origin https://example.com/acme/shop
apart memo -C shop init >/dev/null
apart memo -C other-clone init >/dev/null

cd shop
echo "# After memo init, one agent writes down what it found."
show "memo note 'Uploads are retried, so the server must accept repeats' --evidence upload.ts#upload"

cd ../other-clone
printf '\n# Later, in another clone, an agent gets it.\n'
show "memo context 'move uploads to S3'"

cat >upload.ts <<'CODE'
export function upload(file: File) {
  return fetch("/files", { method: "PUT", body: file });
}
CODE
printf '\n# Then someone edits upload(), and the note comes with the change, to be judged again.\n'
show "memo context 'move uploads to S3'"
