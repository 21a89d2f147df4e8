#!/usr/bin/env bash
# Installs what is missing for the purposes named (app, browser, test, pagescript, lint), saying so first.
set -euo pipefail
cd "$(dirname "$0")/.."

golangci_version=2.12.2
chrome_deb=https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb

packages=()    # from the system's package manager
npm_folders=() # whose node_modules is missing or older than the lock file
want_chrome=
want_snap=
want_golangci=

have() { command -v "$1" >/dev/null; }
on_linux() { [[ $(uname) == Linux ]]; }
on_ubuntu() { grep -qsE '^ID(_LIKE)?=.*ubuntu' /etc/os-release; }

fail() {
	echo "$*" >&2
	exit 1
}

# need PROGRAM [PACKAGE]
need() { have "$1" || packages+=("${2:-$1}"); }

need_npm_folder() {
	have npm || fail "Node.js is not installed. Get it from https://nodejs.org, then try again."
	node -e 'const [a, b] = process.versions.node.split(".").map(Number)
		process.exit(a > 22 || (a === 22 && b >= 13) || (a === 20 && b >= 19) ? 0 : 1)' ||
		fail "Node.js $(node --version) is too old: 20.19, 22.13 or a later release is needed. Get it from https://nodejs.org."
	[[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || npm_folders+=("$1")
}

# A snap is kept out of hidden folders, and Errand's browser profile is in one.
have_unconfined_browser() {
	local name path
	[[ -n ${ERRAND_CHROME:-} ]] && return
	for name in google-chrome google-chrome-stable chromium chromium-browser microsoft-edge microsoft-edge-stable brave-browser; do
		path=$(command -v "$name") || continue
		[[ $path == /snap/* ]] || grep -qsI /snap/bin/ "$path" || return 0
	done
	return 1
}

need_browser() {
	if ! on_linux || have_unconfined_browser; then
		return
	elif ! on_ubuntu; then
		packages+=(chromium chromium-sandbox)
	elif [[ $(dpkg --print-architecture) == amd64 ]]; then
		want_chrome=yes
		need curl
	elif ! have chromium; then
		want_snap=yes
	fi
}

need_window_libraries() {
	on_linux || return 0
	need gcc build-essential
	need pkg-config
	pkg-config --exists gtk+-3.0 2>/dev/null || packages+=(libgtk-3-dev)
	pkg-config --exists webkit2gtk-4.1 2>/dev/null || packages+=(libwebkit2gtk-4.1-dev)
}

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3 "$@"
}

announce() {
	local system="system packages"
	((EUID == 0)) || system+=" (with sudo)"
	echo "Errand needs a few things that this machine lacks. Installing:"
	((${#packages[@]} == 0)) || echo "  $system: ${packages[*]}"
	[[ -z $want_chrome ]] || echo "  $system: Google Chrome, from $chrome_deb (Ubuntu has Chromium only as a snap)"
	[[ -z $want_snap ]] || echo "  $system: the Chromium snap"
	((${#npm_folders[@]} == 0)) || echo "  npm packages, inside: ${npm_folders[*]}"
	[[ -z $want_golangci ]] || echo "  golangci-lint $golangci_version, inside .tools (from conda-forge if micromamba is here, else it takes a few minutes to compile)"
}

install_system_packages() {
	have apt-get || fail "This system has no apt-get. Install its equivalents of the packages above, then try again."
	((EUID == 0)) || have sudo || fail "This system has no sudo. Install the packages above as root, then try again."
	# One unreachable third-party source fails the update, though the system's own lists were fetched.
	apt_get update || echo "Some package lists could not be updated; trying with those there are." >&2
	((${#packages[@]} == 0)) || apt_get install -y --no-install-recommends "${packages[@]}" >/dev/null
	if [[ -n $want_chrome ]]; then
		download=$(mktemp -d)
		trap 'rm -rf "$download"' EXIT
		chmod 755 "$download" # apt reads it as another user
		curl -fsSL -o "$download/chrome.deb" "$chrome_deb"
		apt_get install -y "$download/chrome.deb" >/dev/null
	fi
	[[ -z $want_snap ]] || as_root snap install chromium
}

have go || fail "Go is not installed. Get it from https://go.dev/dl, then try again."

for purpose in "$@"; do
	case $purpose in
	app)
		need_window_libraries
		need_browser
		need_npm_folder frontend
		;;
	browser) need_browser ;;
	test)
		on_linux || fail "The window's tests run on Linux only. Elsewhere, run: go test ./..."
		need Xvfb xvfb
		need openbox
		need xdotool
		need dbus-daemon dbus
		;;
	pagescript) need_npm_folder pagescript ;;
	lint)
		need shellcheck
		[[ " $* " == *" app "* ]] || need_npm_folder frontend
		need_npm_folder pagescript
		[[ -e .tools/golangci-$golangci_version ]] || want_golangci=yes
		;;
	*) fail "Usage: build/setup.sh app|browser|test|pagescript|lint ..." ;;
	esac
done

from_system=${packages[*]:-}$want_chrome$want_snap
[[ -n $from_system${npm_folders[*]:-}$want_golangci ]] || exit 0

announce
[[ -z $from_system ]] || install_system_packages
for folder in ${npm_folders[@]+"${npm_folders[@]}"}; do
	npm --prefix "$folder" ci --no-audit --no-fund
done
if [[ -n $want_golangci ]] && have micromamba; then
	rm -rf .tools
	micromamba create -q -y -p "$PWD/.tools" -c conda-forge --override-channels "golangci-lint=$golangci_version"
elif [[ -n $want_golangci ]]; then
	GOBIN=$PWD/.tools/bin go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_version"
fi
[[ -z $want_golangci ]] || touch ".tools/golangci-$golangci_version"
