# shellcheck shell=bash
# Chooses between the builds with and without CUDA. Sourced by the other scripts.

# Whether there is a GPU of compute capability 8.0 or more, under a driver that runs CUDA 12.
has_suitable_gpu() {
  nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader 2>/dev/null |
    awk -F, '$1 + 0 >= 525 && $2 + 0 >= 8 { found = 1 } END { exit !found }'
}

# Prints the value of --device among these arguments.
requested_device() {
  local device=auto previous='' word
  for word in "$@"; do
    [[ $previous == --device ]] && device=$word
    [[ $word == --device=* ]] && device=${word#*=}
    previous=$word
  done
  echo "$device"
}

# Prints the toolchain for a command with these arguments.
toolchain_for() {
  if [[ -n ${EMP_BUILD:-} ]]; then
    echo "$EMP_BUILD"
  elif [[ $(requested_device "$@") != cpu ]] && has_suitable_gpu; then
    echo cuda
  else
    echo cpu
  fi
}
