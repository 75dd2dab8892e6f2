#!/usr/bin/env bash
# The steps of action.yml. Inputs come as variables, so that none is ever read as shell code.
set -euo pipefail

declare -r source_folder="$GITHUB_ACTION_PATH/../../.."
declare -r home="$RUNNER_TEMP/dissent"
declare -r dissent="$home/program/bin/dissent"
declare -rx DISSENT_FINDINGS="$home/findings"

prepare() {
    local digest
    mkdir -p "$DISSENT_FINDINGS"
    # The system counts too: a program may not start with an older C library.
    digest=$(cd "$source_folder" && {
        find Cargo.toml Cargo.lock src generators reducer -type f | LC_ALL=C sort | git hash-object --stdin-paths
        getconf GNU_LIBC_VERSION || true
    } | git hash-object --stdin)
    printf '%s\n' "digest=$digest" "program=$home/program" "findings=$DISSENT_FINDINGS" "stores=$home/stores" \
        >>"$GITHUB_OUTPUT"
}

install() {
    [[ -x $dissent ]] || cargo install --locked --path "$source_folder" --root "$home/program" --target-dir "$home/build"
}

fuzz() {
    local -a arguments=(--minutes "$INPUT_MINUTES" --fail-on never)
    local line
    while read -r line; do
        [[ -z $line ]] || arguments+=("--subject=$line")
    done <<<"$INPUT_SUBJECT"
    while read -r line; do
        [[ -z $line ]] || arguments+=("$line")
    done <<<"$INPUT_ARGUMENTS"
    date -u +%Y-%m-%dT%H:%M:%SZ >"$DISSENT_FINDINGS/.started"
    # The log shows what compilers print, and the runner must not take that for a command.
    local -r pause="dissent-$RANDOM$RANDOM$RANDOM"
    local -i status=0
    echo "::stop-commands::$pause"
    "$dissent" fuzz "${arguments[@]}" 2>&1 || status=$?
    echo "::$pause::"
    return "$status"
}

merge() {
    local -a stores=() starts=()
    local start
    # A single artifact is unpacked without a folder of its own.
    for start in "$home/stores/.started" "$home/stores"/*/.started; do
        [[ ! -f $start ]] || { stores+=("${start%/*}") && starts+=("$start"); }
    done
    if ((${#stores[@]} == 0)); then
        echo "error: no earlier job of this run left a store" >&2
        return 2
    fi
    sort "${starts[@]}" | sed -n 1p >"$DISSENT_FINDINGS/.started"
    "$dissent" findings merge "${stores[@]}"
}

report() {
    "$dissent" findings report --summary --since "$(<"$DISSENT_FINDINGS/.started")" >>"$GITHUB_STEP_SUMMARY"
    "$dissent" findings report
}

publish() {
    local -a arguments=(publish)
    [[ $INPUT_ISSUE_PER_FINDING != true ]] || arguments+=(--issue-per-finding)
    "$dissent" "${arguments[@]}"
}

case $1 in
prepare) prepare ;;
install) install ;;
fuzz) fuzz ;;
merge) merge ;;
report) report ;;
publish) publish ;;
*) echo "error: there is no step $1" >&2 && exit 2 ;;
esac
