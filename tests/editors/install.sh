#!/bin/sh
# Installs what the editor tests need on Debian or Ubuntu. Safe to run again.
set -eu
cd "$(dirname "$0")/../.."

missing=""
for pair in chromium:chromium clangd-19:clangd-19 g++:g++ gdb:gdb bwrap:bubblewrap npm:npm; do
    command -v "${pair%%:*}" >/dev/null || missing="$missing ${pair##*:}"
done
if [ -n "$missing" ]; then
    [ "$(id -u)" = 0 ] && sudo="" || sudo=sudo
    $sudo apt-get update -qq
    # shellcheck disable=SC2086
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
fi

# Debian's Neovim is too old, and it has no VS Code.
if [ ! -x .tools/editors/bin/nvim ] || [ ! -x .tools/editors/bin/code-server ]; then
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba, which fetches Neovim and code-server from conda-forge." >&2
        exit 1
    fi
    micromamba create -q -y -p "$PWD/.tools/editors" -c conda-forge nvim=0.12.2 code-server=4.114.0
fi

cd vscode-extension
if [ ! node_modules/.package-lock.json -nt package-lock.json ]; then
    npm ci --ignore-scripts
fi
