# shellcheck shell=bash
# Completion for karmic and karmic-editor. Commands and options come from the program's own help.

# Adds each line of standard input that starts with the word being typed, in any case.
_karmic_offer() {
    local word=$1 line
    while IFS= read -r line; do
        [[ ${line,,} != "${word,,}"* ]] || COMPREPLY+=("$line")
    done
}

_karmic_offer_paths() {
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$1" -- "$2")
}

_karmic_shipped() {
    local program content path
    program=$(readlink -f "$(type -P "$1")")
    content=${KARMIC_CONTENT:-${program%/*}/../share/karmic}
    for path in "$content/$2"/*; do
        path=${path##*/}
        [[ $path == '*' ]] || echo "${path%.t3d}"
    done
}

_karmic() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=() help
    COMPREPLY=()
    if [[ $program != *karmic-editor ]] && ((COMP_CWORD > 1)); then
        command=("${COMP_WORDS[1]}")
    fi
    help=$("$program" "${command[@]}" --help 2>/dev/null)
    if [[ $word == -* ]]; then
        _karmic_offer "$word" < <(sed -n 's/^  \(--[a-z-]*\).*/\1/p' <<<"$help")
    elif [[ $program != *karmic-editor ]] && ((COMP_CWORD == 1)); then
        _karmic_offer "$word" < <(sed -n 's/^  \([a-z][a-z]*\) .*/\1/p' <<<"$help")
    elif [[ $previous == --simd ]]; then
        _karmic_offer "$word" < <(sed -n 's/^  --simd [A-Z]* *\([^;]*\).*/\1/p' <<<"$help" |
            grep -o '[a-z0-9]\{3,\}')
    elif [[ $previous == --mod ]]; then
        _karmic_offer "$word" < <(_karmic_shipped "$program" Mods)
        _karmic_offer_paths -d "$word"
    elif [[ $previous != --@(seconds|at|watch|every|threads) && ${command[0]-} != get ]]; then
        if [[ ${command[0]-play} == @(play|run|info) && $help != *"  $previous "[A-Z]* ]]; then
            _karmic_offer "$word" < <(_karmic_shipped "$program" Maps)
        fi
        _karmic_offer_paths -f "$word"
    fi
}

complete -F _karmic karmic karmic-editor
