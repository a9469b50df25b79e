# shellcheck shell=bash
# Configures and builds the project in its pinned environment. Sourced by the other scripts.

# shellcheck source=scripts/lib/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"

prefix=$(ensure_environment build cpu)
build=$root/build/$(basename "$prefix")

# Builds the named targets. It says nothing when they are up to date.
build_targets() {
  mkdir -p "$build"
  (
    flock 9
    export PATH=$prefix/bin:$PATH
    export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
    export CCACHE_COMPILERCHECK="%compiler% --version"
    # Flags from another active environment would mix its libraries with ours.
    unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
    if [[ ! -e $build/build.ninja ]]; then
      say "configuring in $build"
      cmake -S "$root" -B "$build" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_CXX_COMPILER="$prefix/bin/x86_64-conda-linux-gnu-g++" \
        -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath-link,$prefix/lib" \
        -DCMAKE_CXX_COMPILER_LAUNCHER="$prefix/bin/ccache" >"$build/configure.log" 2>&1 ||
        die "configuring failed:"$'\n'"$(cat "$build/configure.log")"
    fi
    ninja -C "$build" -j "${EMP_BUILD_JOBS:-$(nproc)}" "$@" |
      sed -u '/^ninja: Entering\|^ninja: no work\|Re-checking globbed/d' >&2
  ) 9>"$build/lock"
}
