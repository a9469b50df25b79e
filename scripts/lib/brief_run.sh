# shellcheck shell=bash
# Sourced by the checks.

# run_briefly FOLDER COMMAND...
#
# Runs a training that is too short to learn much, into a new folder. It must reach its verdict,
# which may be `failed`.
run_briefly() {
  local status=0
  [[ ! -e $1 ]] || { echo "emp: $1 exists already" >&2 && return 1; }
  "${@:2}" --out "$1" || status=$?
  ((status == 0)) || { ((status == 1)) && grep -Eqs '"status": ?"failed"' "$1/metrics.json"; }
}
