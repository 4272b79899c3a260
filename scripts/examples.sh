#!/bin/sh
# Regenerates reports/examples/: the summary and the main chart behind each answer in docs/findings.md.
# It takes about ten minutes on two cores. Keep the machine idle, because champions/cost.png shows measured times.
set -eu
cd "$(dirname "$0")/.."
cargo build --release
seatrial=$PWD/target/release/seatrial
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# keep NAME FILE...: copies the summary and these files of the report NAME into the examples.
keep() {
    name=$1
    shift
    mkdir -p "reports/examples/$name"
    for file in summary.csv "$@"; do
        cp "$work/$name/$file" "reports/examples/$name/"
    done
}

# The files in experiments/layouts are not searched for again, since users' runs of exploits.toml depend on them.
# The summary names the file of layouts, so that path is kept relative.
(cd "$work" && "$seatrial" exploit terminator --out exploit-terminator)
keep exploit-terminator layouts.png

"$seatrial" tune experiments/tuning.toml --budget 20M --out "$work/tuning"
keep tuning means.png

while read -r name files; do
    "$seatrial" run "experiments/$name.toml" --out "$work/$name"
    # shellcheck disable=SC2086 # each word is a file
    keep "$name" $files
done <<'END'
checkerboard sweep.png
mixing sweep.png
placement sweep.png
orientation differences.png
decay sweep.png field.csv
random-placing means.png
searching-shots differences.png
distance sweep.png
gaps means.png
weights sweep.png sweep_2.png
clusters means.png
centres sweep.png
corners means.png
tournament ratings.png ratings.csv
lost-shots phases.png phases.csv
sunk-reports means.png
named-hits means.png
salvo sweep.png
salvo-ships
exploits means.png
champions cost.png
admiral means.png
admiral-defence
sparring means.png
END
