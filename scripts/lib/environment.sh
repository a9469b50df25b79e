# shellcheck shell=bash
# Creates the pinned conda-forge environments. Sourced by the other scripts.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${EMP_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/emp}
micromamba_release=2.3.3-0

say() { echo "emp: $*" >&2; }
die() {
  say "$@"
  exit 1
}

# Prints the path of a conda tool, and fetches micromamba from its makers if there is none.
conda_tool() {
  local tool
  for tool in micromamba mamba conda; do
    command -v "$tool" && return
  done
  tool=$cache/micromamba-$micromamba_release
  if [[ ! -x $tool ]]; then
    local releases=${EMP_MICROMAMBA_RELEASES:-https://github.com/mamba-org/micromamba-releases/releases/download}
    say "fetching micromamba $micromamba_release"
    curl -fsSL "$releases/$micromamba_release/micromamba-linux-64" -o "$tool.part" ||
      die "could not fetch micromamba. Put micromamba, mamba or conda on PATH and try again."
    chmod +x "$tool.part"
    mv "$tool.part" "$tool"
  fi
  echo "$tool"
}

packages_of() { (cd "$root/environments" && grep -hv '^#' "${@/%/.txt}"); }

# Prints the prefix of the environment that the named files of environments/ describe.
environment_prefix() { echo "$cache/env-${*: -1}-$(packages_of "$@" | sha256sum | cut -c1-12)"; }

# The same, and creates it if need be.
ensure_environment() {
  [[ $(uname -sm) == "Linux x86_64" ]] ||
    die "the pinned environment is for Linux on x86-64. See docs/building.md for a build with your own libraries."
  printf '%s\n' "glibc 2.28" "$(getconf GNU_LIBC_VERSION 2>/dev/null)" | sort -CV ||
    die "the pinned environment needs glibc 2.28 or later. See docs/building.md for a build with your own libraries."
  [[ $cache != *[[:space:]]* ]] ||
    die "conda's compilers cannot live under '$cache'. Set EMP_CACHE_DIR to a path with no spaces."
  local packages prefix
  mapfile -t packages < <(packages_of "$@")
  prefix=$(environment_prefix "$@")
  if [[ ! -e $prefix/.complete ]]; then
    mkdir -p "$cache"
    (
      flock 9
      [[ -e $prefix/.complete ]] && exit
      say "creating the environment in $prefix (once)"
      tool=$(conda_tool) || exit
      rm -rf "$prefix"
      # A login node has no driver, and without one the solver would refuse the CUDA packages.
      CONDA_OVERRIDE_CUDA=12.9 "$tool" create --yes --quiet --prefix "$prefix" --override-channels \
        --channel conda-forge "${packages[@]}" >&2 || die "could not create the environment"
      touch "$prefix/.complete"
    ) 9>"$cache/environments.lock" || return
  fi
  echo "$prefix"
}
