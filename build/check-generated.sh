#!/usr/bin/env bash
# Fails if generating changes the files that are committed ready-made: the page scripts and the window's types.
set -euo pipefail
cd "$(dirname "$0")/.."

fingerprints() {
	find core/dom/*.js frontend/wailsjs/go -type f -exec cksum {} + | sort -k 3
}

before=$(fingerprints)
make --no-print-directory generate
if ! changes=$(diff <(echo "$before") <(fingerprints)); then
	echo "These generated files were stale. They are up to date now; commit them:" >&2
	awk '/^[<>]/ { print "  " $4 }' <<<"$changes" | sort -u >&2
	exit 1
fi
