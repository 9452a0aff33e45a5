# shellcheck shell=bash
# Sourced: installs the programs that this machine lacks, and puts them on the PATH. It starts no service.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/memgate-tools
export PATH=$tools/conda/bin:$tools/debian/usr/bin:$tools/debian/usr/sbin:$PATH

lacks() { ! command -v "$1" >/dev/null; }

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")

from_debian=()
lacks javac && from_debian+=(default-jdk-headless)
lacks npm && from_debian+=(nodejs npm)
lacks chromium && from_debian+=(chromium)
lacks openssl && from_debian+=(openssl)
lacks curl && from_debian+=(curl)
lacks jq && from_debian+=(jq)
PATH=$PATH:/usr/sbin lacks ip && from_debian+=(iproute2)

if ((${#from_debian[@]})) || lacks promtool || lacks pgbouncer; then
  "${as_root[@]}" apt-get update -qq
fi
if ((${#from_debian[@]})); then
  "${as_root[@]}" apt-get install -qq -y --no-install-recommends "${from_debian[@]}" >/dev/null
fi

# For programs that Debian has only in a package that starts a server.
unpack() {
  local download
  download=$(mktemp -d)
  (cd "$download" && apt-get download -qq "$1")
  mkdir -p "$tools"
  dpkg -x "$download"/*.deb "$tools/debian"
  rm -r "$download"
}

if lacks promtool; then
  package=promtool
  apt-cache show promtool 2>/dev/null | grep '^Version' >/dev/null || package=prometheus
  unpack "$package"
fi
if lacks pgbouncer; then
  mapfile -t libraries < <(apt-cache depends pgbouncer | awk '/ Depends: lib/ { print $2 }')
  "${as_root[@]}" apt-get install -qq -y --no-install-recommends --no-upgrade "${libraries[@]}" >/dev/null
  unpack pgbouncer
fi

from_conda=()
lacks helm && from_conda+=(kubernetes-helm)
lacks docker-compose && from_conda+=(docker-compose)
lacks kube-apiserver && from_conda+=(kubernetes-server)
lacks kubectl && from_conda+=(kubernetes-client)
lacks etcd && from_conda+=(etcd)
lacks valkey-server && lacks redis-server && from_conda+=(valkey-server)

if ((${#from_conda[@]})); then
  if lacks micromamba; then
    echo "Install micromamba, or put the programs of these conda-forge packages on the PATH: ${from_conda[*]}" >&2
    return 1
  fi
  verb=create
  [[ -d $tools/conda/conda-meta ]] && verb=install
  micromamba "$verb" --quiet --yes --prefix "$tools/conda" --override-channels --channel conda-forge "${from_conda[@]}"
fi
