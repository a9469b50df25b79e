# shellcheck shell=bash
# Configures and builds the project. Sourced by the other scripts.
#
# EMP_BUILD chooses the toolchain: cpu or cuda, each a pinned environment, or kit, which is the
# machine's own compiler and PyTorch with the libraries that `scripts/gpu_check --pack` packed.

# shellcheck source=scripts/lib/environment.sh
source "$(dirname "${BASH_SOURCE[0]}")/environment.sh"
# shellcheck source=scripts/lib/toolchain.sh
source "$(dirname "${BASH_SOURCE[0]}")/toolchain.sh"

# The arguments are those of the script that sources this one.
toolchain=$(toolchain_for "$@")
case $toolchain in
  cpu | cuda) prefix=$(ensure_environment build "$toolchain") && plots=$(ensure_environment plots) || exit ;;
  kit) prefix=$root/build/kit plots=$root/build/kit ;;
  *) die "EMP_BUILD must be cpu, cuda or kit, not '$toolchain'" ;;
esac
[[ $toolchain != cuda ]] || nvcc_prefix=$(ensure_environment nvcc) || exit
build=$root/build/$(basename "$prefix")
[[ $toolchain == kit ]] && build=$root/build/with-kit
build_path=$prefix/bin:${nvcc_prefix:+$nvcc_prefix/bin:}$PATH

configure() {
  local options=()
  if [[ $toolchain == kit ]]; then
    [[ -e $prefix.tar.gz ]] || die "there is no kit. Run 'scripts/gpu_check --pack' on a machine with a network."
    mkdir -p "$prefix"
    tar xzf "$prefix.tar.gz" -C "$prefix"
    local torch=${EMP_TORCH:-$(python3 -c 'import torch; print(torch.__path__[0])')}
    [[ -n $torch ]] || die "the kit needs PyTorch, or the folder of a LibTorch in EMP_TORCH"
    if [[ -e $torch/lib/libtorch_cuda.so ]]; then
      local nvcc
      nvcc=$(command -v nvcc || echo /usr/local/cuda/bin/nvcc)
      options+=(-DEMP_CUDA=ON -DCMAKE_CUDA_COMPILER="$nvcc")
    fi
    local search="-Wl,--disable-new-dtags,-rpath,'$prefix/lib'"
    options+=(-DCMAKE_PREFIX_PATH="$prefix;$torch"
      -DCMAKE_CXX_STANDARD_LIBRARIES="\"$prefix/lib/libstdc++.so.6\""
      -DCMAKE_EXE_LINKER_FLAGS="$search" -DCMAKE_SHARED_LINKER_FLAGS="$search"
      -DEMP_WARNINGS_AS_ERRORS=OFF -DEMP_OLDER_GCC=ON)
  else
    local compiler=$prefix/bin/x86_64-conda-linux-gnu-g++
    options+=(-DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$compiler"
      -DCMAKE_CXX_COMPILER_LAUNCHER="$prefix/bin/ccache"
      -DCMAKE_EXE_LINKER_FLAGS="-Wl,-rpath-link,$prefix/lib")
  fi
  if [[ $toolchain == cuda ]]; then
    local toolkit=$nvcc_prefix/targets/x86_64-linux
    options+=(-DEMP_CUDA=ON -DCMAKE_CUDA_COMPILER="$nvcc_prefix/bin/nvcc"
      -DCMAKE_CUDA_HOST_COMPILER="$nvcc_prefix/bin/x86_64-conda-linux-gnu-g++"
      -DCMAKE_CUDA_COMPILER_LAUNCHER="$prefix/bin/ccache"
      -DCUDAToolkit_ROOT="$toolkit" -DCUDA_TOOLKIT_ROOT_DIR="$toolkit")
  fi
  [[ -z ${EMP_CUDA_ARCHITECTURES:-} ]] || options+=(-DTORCH_CUDA_ARCH_LIST="$EMP_CUDA_ARCHITECTURES")
  say "configuring in $build"
  cmake -S "$root" -B "$build" -G Ninja "${options[@]}" >"$build/configure.log" 2>&1 ||
    die "configuring failed:"$'\n'"$(cat "$build/configure.log")"
}

# Builds the named targets. It says nothing when they are up to date.
build_targets() {
  mkdir -p "$build"
  (
    flock 9
    export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
    export EMP_PLOTLY_PREFIX=$plots CCACHE_COMPILERCHECK="%compiler% --version"
    # Flags from another active environment would mix its libraries with ours.
    unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
    [[ -e $build/build.ninja ]] || PATH=$build_path configure
    PATH=$build_path ninja -C "$build" -j "${EMP_BUILD_JOBS:-$(nproc)}" "$@" |
      sed -u '/^ninja: Entering\|^ninja: no work\|Re-checking globbed/d' >&2
  ) 9>"$build/lock"
}
