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

# Prints the prefix of the environment that the named files of environments/ describe.
ensure_environment() {
  [[ $(uname -sm) == "Linux x86_64" ]] ||
    die "the pinned environment is for Linux on x86-64. See docs/building.md for a build with your own libraries."
  [[ $cache != *[[:space:]]* ]] ||
    die "conda's compilers cannot live under '$cache'. Set EMP_CACHE_DIR to a path with no spaces."
  local packages prefix
  mapfile -t packages < <(cd "$root/environments" && grep -hv '^#' "${@/%/.txt}")
  prefix=$cache/env-${*: -1}-$(printf '%s\n' "${packages[@]}" | sha256sum | cut -c1-12)
  if [[ ! -e $prefix/.complete ]]; then
    mkdir -p "$cache"
    (
      flock 9
      [[ -e $prefix/.complete ]] && exit
      say "creating the environment in $prefix (once)"
      tool=$(conda_tool) || exit
      rm -rf "$prefix"
      "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        "${packages[@]}" >&2 || die "could not create the environment"
      touch "$prefix/.complete"
    ) 9>"$cache/environments.lock" || return
  fi
  echo "$prefix"
}
