//go:build linux

// Package deb holds the maintainer scripts of the Debian package.
package deb

import (
	"os/exec"
	"testing"

	"polycode/internal/polytest"
)

// machine gives the scripts an empty /etc, and stand-ins for AppArmor's programs.
const machine = `set -e
for dir in /etc /usr/share; do mount -t tmpfs none $dir; done
mkdir -p /etc/apparmor.d/abi /etc/bin /usr/share/polycode/apparmor
cp ../apparmor/poly /usr/share/polycode/apparmor
echo 'test -e /etc/running' >/etc/bin/aa-enabled
echo 'echo "$@"; test ! -e /etc/broken' >/etc/bin/apparmor_parser
chmod +x /etc/bin/*
PATH=/etc/bin:$PATH
touch /etc/running /etc/apparmor.d/abi/4.0
profile=/etc/apparmor.d/poly
show() { if cmp -s ../apparmor/poly $profile; then echo shipped; else cat $profile 2>/dev/null || echo none; fi; }
`

func TestAppArmorProfile(t *testing.T) {
	polytest.Sandbox(t)
	const load, unload = "--replace /etc/apparmor.d/poly\n", "--remove /etc/apparmor.d/poly\n"
	const cycle = "./postinst configure 2>/dev/null; show; ./prerm remove; show"
	for name, c := range map[string]struct{ script, want string }{
		"AppArmor runs":    {cycle, load + "shipped\n" + unload + "none\n"},
		"AppArmor is off":  {"rm /etc/running; " + cycle, "shipped\nnone\n"},
		"AppArmor 3":       {"rm /etc/apparmor.d/abi/4.0; " + cycle, "none\nnone\n"},
		"the parser fails": {"touch /etc/broken; " + cycle, load + "shipped\n" + unload + "none\n"},
		"the user's own":   {"echo mine >$profile; " + cycle, "mine\nmine\n"},
		"an upgrade": {
			"./postinst configure; ./prerm upgrade; echo newer >/usr/share/polycode/apparmor/poly; ./postinst configure; show",
			load + load + "newer\n",
		},
	} {
		out, err := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", machine+c.script).CombinedOutput()
		if err != nil || string(out) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, out, err, c.want)
		}
	}
}
