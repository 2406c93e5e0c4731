#!/usr/bin/env bash
# Usage: with-podman.sh FOLDER REDIS_SERVER POSTGRES_BIN COMMAND...
#
# Runs COMMAND where no server is installed, and a private podman offers images made from the given
# binaries. It needs root, and no Docker or registry. Nothing outlives it but files in FOLDER.
set -euo pipefail
if [[ $$ != 1 ]]; then
  exec unshare --net --mount --pid --fork --kill-child --mount-proc "$0" "$@"
fi
folder=$1 redis=$2 postgres_bin=$3
shift 3

ip link set lo up
# Keeps podman's state private, and hides any container engine of the machine.
mount -t tmpfs tmpfs /run
mount -t tmpfs tmpfs /var/lib
export HOME=$folder CONTAINERS_CONF=$folder/containers.conf CONTAINERS_STORAGE_CONF=$folder/storage.conf
unset XDG_RUNTIME_DIR
cat >"$CONTAINERS_CONF" <<EOF
[containers]
log_driver = "k8s-file"
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
[network]
network_backend = "netavark"
network_config_dir = "$folder/networks"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
EOF
cat >"$CONTAINERS_STORAGE_CONF" <<EOF
[storage]
driver = "vfs"
graphroot = "/var/lib/containers"
runroot = "/run/containers"
EOF

# One image serves as both. Its entry point does what that of the official Postgres image does.
extras=$folder/extras
mkdir -p "$extras/etc" "$extras/tmp"
chmod 1777 "$extras/tmp"
echo 'postgres:x:999:999::/tmp:/bin/sh' >"$extras/etc/passwd"
cat >"$extras/entrypoint" <<'EOF'
#!/bin/sh -e
if [ "$1" = postgres ]; then
  export PGDATA=/tmp/data TZ=GMT
  echo "$POSTGRES_PASSWORD" >/tmp/password
  initdb --no-sync --no-locale --encoding=UTF8 --auth=scram-sha-256 --pwfile=/tmp/password
  echo 'host all all all scram-sha-256' >>"$PGDATA/pg_hba.conf"
  set -- "$@" -h '*' -k /tmp
fi
exec "$@"
EOF
chmod 755 "$extras/entrypoint" "$extras/etc"
chmod 644 "$extras/etc/passwd"
programs=(/bin/sh "$redis" "$postgres_bin"/{initdb,postgres}
  "$("$postgres_bin/pg_config" --pkglibdir)"/{plpgsql,dict_snowball}.so)
mapfile -t libraries < <(ldd "${programs[@]}" | grep -oP '/\S+(?= \(0x)' | sort -u)
tar -ch --hard-dereference "${programs[@]}" "${libraries[@]}" "$("$postgres_bin/pg_config" --sharedir)" \
  -C "$extras" entrypoint etc tmp 2>"$folder/tar.log" |
  podman import --quiet --change 'ENTRYPOINT ["/entrypoint"]' --change 'USER postgres' \
    --change "ENV PATH=$postgres_bin:$(dirname "$redis")" - localhost/queuecheck-servers:test >/dev/null

podman system service --time 0 unix:///run/podman.sock >"$folder/podman.log" 2>&1 &
until [[ -S /run/podman.sock ]]; do
  kill -0 $! || { cat "$folder/podman.log" >&2; exit 1; }
  sleep 0.05
done

if [[ -d /usr/lib/postgresql ]]; then mount -t tmpfs tmpfs /usr/lib/postgresql; fi
status=0
env -i HOME="$folder" PATH="$folder" DOCKER_HOST=unix:///run/podman.sock TESTCONTAINERS_RYUK_DISABLED=true \
  QUEUECHECK_{REDIS,POSTGRES}_IMAGE=localhost/queuecheck-servers:test "$@" || status=$?

podman ps --all --quiet >"$folder/containers-left"
podman rm --all --force --time 0 >/dev/null
exit "$status"
