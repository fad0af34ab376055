package plan

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
)

// systemFolders hold the host's programs and their settings, and no socket.
func systemFolders() []string {
	if runtime.GOOS == "darwin" {
		return []string{"/usr", "/bin", "/sbin", "/opt", "/etc", "/System", "/Library", "/Applications", "/nix/store", "/var/select", "/var/db/timezone"}
	}
	return []string{
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc",
		"/nix/store", "/run/current-system", "/gnu/store", "/snap", "/home/linuxbrew/.linuxbrew",
		"/var/lib/dpkg", "/var/lib/alternatives", "/var/lib/ca-certificates", "/var/cache/fontconfig",
		"/sys/devices/system/cpu", "/sys/fs/cgroup", "/sys/kernel/mm",
	}
}

// layout collects the base rules. A later rule for a path replaces an earlier.
type layout map[string]Rule

// add sets a rule at the real path, with the links that lead there.
func (l layout) add(r Rule) string {
	var links []string
	r.Path, links = Trace(r.Path)
	for _, link := range links {
		target, _ := os.Readlink(link)
		l[link] = Rule{Path: link, Access: Link, Content: []byte(target)}
	}
	l[r.Path] = r
	return r.Path
}

// show adds a path of the host, if it exists, and returns its real path.
func (l layout) show(path string, access Access) (string, bool) {
	info, err := os.Stat(path)
	if err != nil {
		return "", false
	}
	return l.add(Rule{Path: path, Access: access, Dir: info.IsDir()}), true
}

// rules sorts the layout, without what an outer rule gives already.
func (l layout) rules() []Rule {
	rules := slices.SortedFunc(maps.Values(l), func(a, b Rule) int { return cmp.Compare(a.Path, b.Path) })
	access := accessMap{}
	return slices.DeleteFunc(rules, func(r Rule) bool {
		outer := access.at(r.Path)
		if r.Access == Link {
			return outer == ReadOnly || outer == Writable
		}
		if r.Access == outer && (outer == ReadOnly || outer == Writable) {
			return true
		}
		access[r.Path] = r.Access
		return false
	})
}

func (p *Planner) planBase(home string) error {
	l, grants := layout{}, layout{}
	var read, write, private []string
	for _, dir := range p.options.Private {
		if real, _ := Trace(dir); dir != "" {
			private = append(private, real)
		}
	}
	for _, path := range p.options.Read {
		if real, ok := grants.show(Expand(path, p.root), ReadOnly); ok {
			read = append(read, real)
		}
	}
	for _, path := range p.options.Write {
		if real, _ := Trace(Expand(path, p.root)); withinAny(private, real) {
			return fmt.Errorf("sandbox.write names %s, which holds poly's own keys or state; remove that entry", path)
		}
		if real, ok := grants.show(Expand(path, p.root), Writable); ok {
			write = append(write, real)
		}
	}
	p.written = write
	granted := slices.Concat(read, write)
	if slices.Contains(granted, separator) {
		return fmt.Errorf("sandbox.read and sandbox.write cannot name %s; name the folders that commands need", separator)
	}
	if p.options.Host {
		for _, dir := range systemFolders() {
			l.show(dir, ReadOnly)
		}
		p.hideNeighbours(l)
		for _, dir := range []string{"/tmp", "/var/tmp", home} {
			if dir != separator {
				l.add(Rule{Path: dir, Access: Scratch, Dir: true})
			}
		}
		p.addToolchains(l)
	}
	maps.DeleteFunc(l, func(path string, _ Rule) bool { return withinAny(granted, path) })
	maps.Copy(l, grants)
	p.addCaches(l, read, write)
	maps.DeleteFunc(l, func(path string, _ Rule) bool { return Within(p.root, path) && !slices.Contains(write, path) })

	project := Writable
	if p.options.ReadOnly {
		project = ReadOnly
	}
	l.show(p.root, project)
	if dir := p.git.sharedFolder(); dir != "" {
		l.show(dir, project)
	}
	p.Base = l.rules()

	for _, dir := range granted {
		p.addCredentials(dir)
	}
	p.secrets = append(p.secrets, private...)
	p.allSecrets = sync.OnceValue(func() []string {
		if p.options.Host && os.Geteuid() == 0 {
			p.secrets = slices.Concat(p.secrets, rootOnly("/etc"), rootOnly("/usr/local/etc"))
		}
		return slices.DeleteFunc(p.secrets, func(path string) bool { return slices.Contains(granted, path) || Within(p.root, path) })
	})
	go p.allSecrets() // while the backend starts
	return nil
}

// hideNeighbours covers the folders that hold projects, so that the others
// are out of sight and a write to .. fails instead of vanishing.
func (p *Planner) hideNeighbours(l layout) {
	hidden := []string{"/usr/src", "/usr/local/src"}
	if parent := filepath.Dir(p.root); !withinAny(systemFolders(), parent) && parent != "/dev/shm" && parent != separator {
		hidden = append(hidden, parent)
	}
	for _, dir := range hidden {
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			l[dir] = Rule{Path: dir, Access: Hidden, Dir: true}
		}
	}
}

// rootOnly lists what ordinary users cannot read below dir. Root's commands
// have no privileges, but they own these files.
func rootOnly(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			continue
		}
		switch info, err := entry.Info(); {
		case err != nil:
		case info.Mode()&0o004 == 0:
			paths = append(paths, filepath.Join(dir, entry.Name()))
		case info.IsDir():
			paths = append(paths, rootOnly(filepath.Join(dir, entry.Name()))...)
		}
	}
	return paths
}

// hostSecrets hides the secrets in visible folders outside the project.
func (p *Planner) hostSecrets() (rules []Rule) {
	for _, path := range slices.Concat(p.allSecrets(), p.masks.Outside) {
		if !Within(path, p.root) {
			if hidden := existing(path, Hidden); hidden != nil {
				rules = slices.Concat(rules, hidden, p.pinParents(path))
			}
		}
	}
	return rules
}
