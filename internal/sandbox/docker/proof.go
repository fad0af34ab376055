package docker

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// mounted is a line of mountinfo: a folder of a device, and where it is shown.
type mounted struct{ device, root, at string }

// shows reports whether m would show inner's folder at inner's place.
func (m mounted) shows(inner mounted) bool {
	rest, ok := strings.CutPrefix(inner.at+"/", m.at+"/")
	return ok && m.device == inner.device && path.Join(m.root, rest) == inner.root
}

// checkInner fails if an inner mount shows anything but what lies beneath it,
// as when a link took its source's place just before the engine opened that.
func (s Spec) checkInner(mountinfo string) error {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\043`, "#", `\134`, `\`).Replace
	var all []mounted
	top := map[string]int{}
	for line := range strings.Lines(mountinfo) {
		if fields := strings.Split(line, " "); len(fields) > 4 {
			m := mounted{fields[2], unescape(fields[3]), unescape(fields[4])}
			top[m.at], all = len(all), append(all, m)
		}
	}
	for _, m := range s.Mounts {
		i, ok := top[m.Target]
		if m.Inner && (!ok || !slices.ContainsFunc(all[:i], func(outer mounted) bool { return outer.shows(all[i]) })) {
			return fmt.Errorf("%s moved while it was being mounted; try again", m.Target)
		}
	}
	return nil
}

// proof returns a script that exits unless every mask is in place, since
// engines differ in how they mount.
func (s Spec) proof() string {
	var script strings.Builder
	script.WriteString(`exposed() { echo "the engine did not hide $1" >&7; exit; }
file() { [ -c "$1" ] || exposed "$1"; }
folder() {
	for entry in "$1"/* "$1"/.[!.]* "$1"/..?*; do
		[ ! -s "$entry" ] || case $2 in *"$entry/"*) ;; *) exposed "$1" ;; esac
	done
}
`)
	for _, m := range s.Mounts {
		switch m.Kind {
		case EmptyFile:
			fmt.Fprintln(&script, "file", quote(m.Target))
		case EmptyFolder:
			var inside string
			for _, other := range s.Mounts {
				if strings.HasPrefix(other.Target, m.Target+"/") {
					inside += other.Target + "/"
				}
			}
			fmt.Fprintln(&script, "folder", quote(m.Target, inside))
		}
	}
	return script.String()
}
