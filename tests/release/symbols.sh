#!/usr/bin/env bash
# usage: symbols.sh check|write LIBRARY...
# Holds the libraries to the list of what they export, or rewrites that list.
set -euo pipefail

list=$(dirname "${BASH_SOURCE[0]}")/symbols.txt

# Names that start with an underscore are the toolchain's.
exports() {
    local library name
    for library; do
        name=${library##*/libkarmic-}
        readelf --syms --wide "$library" | awk -v name="${name%%[-.]*}" \
            '$5 == "GLOBAL" && $6 == "DEFAULT" && $7 != "UND" && $8 !~ /^_/ { print name, $8 }'
    done | LC_ALL=C sort -u
}

found=$(exports "${@:2}")
if [[ $1 == write ]]; then
    echo "$found" >"$list"
elif ! diff "$list" - <<<"$found"; then
    echo "The exports differ from tests/release/symbols.txt. A line with < breaks programs that use"
    echo "it: put the function back. If those with > are meant, run: ./dev build symbol-list"
    exit 1
fi
