# shellcheck shell=bash
# Debian roots: self-contained toolchains, made with mmdebstrap and entered with bwrap.
# A root NAME holds the packages of roots/base.txt and roots/NAME.txt.

kex_source=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
kex_cache=${XDG_CACHE_HOME:-$HOME/.cache}/kex

say() { printf 'dev: %s\n' "$*" >&2; }
die() { say "$@"; exit 1; }

# Installs those of the named Debian packages that this machine lacks. Nothing else needs root.
install_packages() {
  command -v apt-get >/dev/null ||
    die "this is not a Debian machine. Install Kokkos, hwloc and GoogleTest, and set Kokkos_ROOT."
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "installing with apt-get, as root: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "sudo is missing. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  "${as_root[@]}" flock /var/lib/apt sh -c 'export DEBIAN_FRONTEND=noninteractive
    dpkg --configure -a; apt-get update
    apt-get -o DPkg::Lock::Timeout=600 install -y --no-install-recommends "$@"' sh "${missing[@]}" >&2
}

root_packages() {
  [[ -f $kex_source/tools/roots/$1.txt ]] ||
    die "there is no root '$1'; each file in tools/roots names one."
  sort -u "$kex_source/tools/roots/base.txt" "$kex_source/tools/roots/$1.txt"
}

# The folder's name depends on the package list, so a changed list gives a new root.
root_folder() {
  local packages
  packages=$(root_packages "$1") || exit
  printf '%s/%s-%s\n' "$kex_cache" "$1" "$(sha256sum <<<"$packages" | cut -c1-8)"
}

# Unpacks a new root into the folder $2.
bootstrap_root() {
  local mirror options
  # shellcheck disable=SC2016 # apt's own placeholders
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  mapfile -t options < <(apt-config dump --no-empty --format '%f "%v"%n' Acquire |
    grep -vE 'IndexTargets|CompressionTypes|Changelogs|Snapshots|Languages|GzipIndexes')
  mmdebstrap --variant=apt --format=tar --skip=output/dev "${options[@]/#/--aptopt=}" \
    --include="$(root_packages "$1" | paste -sd,)" unstable - ${mirror:+"$mirror"} |
    tar -x --no-same-owner --exclude='./dev/*' -C "$2"

  # Debian's Kokkos package names two archives, empty upstream, that it does not ship.
  local library archive
  for library in "$2"/usr/lib/*/libkokkoscore.so; do
    [[ -e $library ]] || continue
    for archive in "${library%/*}"/libkokkos{algorithms,simd}.a; do
      [[ -e $archive ]] || printf '!<arch>\n' >"$archive"
    done
  done
}

# Makes the root $1 unless it is there. It gets its final name only when it is whole.
ensure_root() {
  local folder
  folder=$(root_folder "$1") || exit
  command -v bwrap >/dev/null || install_packages bubblewrap
  [[ -d $folder ]] && return
  install_packages mmdebstrap uidmap debian-archive-keyring
  mkdir -p "$kex_cache"
  (
    flock 9
    [[ -d $folder ]] && exit
    say "making the toolchain '$1' from Debian unstable in $folder (minutes, up to 3 GB), with:"
    say "$(root_packages "$1" | paste -sd' ')"
    rm -rf "$folder.partial"
    mkdir "$folder.partial"
    bootstrap_root "$1" "$folder.partial"
    mv "$folder.partial" "$folder"
  ) 9>"$folder.lock"
}

# Runs a command in the root $1, in the current folder.
in_root() {
  local folder path mounts=()
  ensure_root "$1"
  folder=$(root_folder "$1")
  shift
  for path in usr etc var bin sbin lib lib64; do
    mounts+=(--ro-bind-try "$folder/$path" "/$path")
  done
  for path in /proc /sys /tmp /var/tmp "${TMPDIR:-/tmp}" "$HOME" "$kex_source" "$PWD"; do
    [[ $path =~ ^/(usr|etc|var)?$ ]] || mounts+=(--bind-try "$path" "$path")
  done
  bwrap "${mounts[@]}" --dev-bind /dev /dev --ro-bind /etc/passwd /etc/passwd \
    --setenv PATH /usr/sbin:/usr/bin:/usr/lib/llvm-23/bin --unsetenv LD_LIBRARY_PATH \
    --unsetenv LIBRARY_PATH --unsetenv Kokkos_ROOT --die-with-parent --chdir "$PWD" -- "$@"
}
