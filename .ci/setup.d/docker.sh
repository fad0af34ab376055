# A Docker engine of the tests' own. It has no network and leaves the
# machine's firewall alone; polytest.Docker makes the images.
if ! command -v dockerd >/dev/null || ! dpkg -s busybox-static >/dev/null 2>&1; then
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends docker.io busybox-static
fi
docker_dir=$(mktemp -d /var/tmp/polycode-docker.XXXXXX)
chmod 755 "$docker_dir"
export DOCKER_HOST=unix://$docker_dir/docker.sock
# The group lets the tests that run as nobody reach it.
unshare --net --mount --propagation slave dockerd --host "$DOCKER_HOST" --group nogroup \
	--data-root "$docker_dir/data" --exec-root "$docker_dir/exec" --pidfile "$docker_dir/pid" \
	--iptables=false --bridge=none >"$docker_dir/log" 2>&1 </dev/null &
docker_pid=$!
cleanups+=("kill $docker_pid; wait $docker_pid; rm -rf $docker_dir")
for _ in $(seq 300); do
	docker version >/dev/null 2>&1 && break
	sleep 0.2
done
docker version >/dev/null || tail -n 20 "$docker_dir/log" >&2
