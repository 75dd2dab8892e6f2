#!/bin/sh
# {{ title }}
#
# Exits 1 while the bug is there, 0 once it is gone, and 125 if it cannot tell,
# as `git bisect run` expects. Set CC to try another build of the compiler.
set -u
here=$(cd -- "$(dirname -- "$0")" && pwd) || exit 125
cc=${CC:-}
case ${cc%% *} in [!/]*/*) cc=$PWD/$cc ;; esac
work=$(mktemp -d) || exit 125
trap 'rm -rf "$work"' EXIT
cd "$work" || exit 125

limited() {
    if command -v timeout >/dev/null; then timeout -k 1 "$@"; else shift && "$@"; fi
}

compiler() {
    if [ -z "$cc" ]; then
        limited {{ compile_seconds }} {{ compiler }} "$@"
    elif [ -f "$cc" ]; then
        limited {{ compile_seconds }} "$cc" "$@"
    else
        eval "limited {{ compile_seconds }} $cc \"\$@\""
    fi
}

# Support files, which the toolchain builds with every program.
prepare() {
    mkdir "$1" && cd "$1" || exit 125
{{ support }}}

# A compiler that fails on hello-world tells nothing about this bug.
prepare "$work/hello"
{{ hello }}
prepare "$work/case"
cp -R "$here/reduced/." . || exit 125
attempt=0
while [ "$attempt" -lt {{ attempts }} ]; do
    attempt=$((attempt + 1))
    rm -f {{ executable }}
{{ test }}done
exit 0
