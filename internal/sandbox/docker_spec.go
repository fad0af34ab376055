package sandbox

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/sandbox/docker"
	"polycode/internal/sandbox/plan"
)

// containerHome is out of the way of rm -r /tmp/*.
const containerHome = "/tmp/.home"

// containerShims holds the stand-in for git, if the plan has one.
const containerShims = docker.Private + "/" + plan.ShimFolder

// containerPath returns where a container has a path of the host: at the same
// path, but C:\a at /c/a.
func containerPath(path string) string {
	if volume := filepath.VolumeName(path); volume != "" {
		path = filepath.Join(`\`+strings.ToLower(strings.Trim(volume, `\:`)), path[len(volume):])
	}
	return filepath.ToSlash(path)
}

// containerEnv is added to the image's variables. The host's would describe
// another machine, so only those of sandbox.env are passed on.
func (p Policy) containerEnv(git []string) []string {
	cache := docker.Cache
	if p.CacheDir == "" {
		cache = containerHome + "/.cache"
	}
	return mergeEnv(unattended, git, []string{
		"HOME=" + containerHome, "GOPATH=" + containerHome + "/go", "XDG_CACHE_HOME=" + cache, "GOMODCACHE=" + cache + "/go-mod",
		"npm_config_cache=" + cache + "/npm", "CARGO_HOME=" + cache + "/cargo", "GRADLE_USER_HOME=" + cache + "/gradle",
		"MAVEN_OPTS=-Dmaven.repo.local=" + cache + "/maven",
	}, p.granted())
}

// spec describes a container of the current run, with one list of its rules.
func (d *dockerBox) spec(rules []plan.Rule) docker.Spec {
	p, r := d.policy, d.run
	s := docker.Spec{
		Image: p.Image, Memory: p.Memory, Network: p.Net.All, Ports: p.Net.Ports,
		User: fmt.Sprint(os.Getuid(), ":", os.Getgid()), Mounts: dockerMounts(r.planner.Base, rules),
		Setup: "mkdir -p " + containerHome + " 2>&7 || exit\n",
	}
	if d.engine.Rootless {
		s.User = "0:0"
	} else if os.Getuid() < 0 { // Windows has no uids, and its shares let any write
		s.User = "1000:1000"
	}
	if p.CacheDir != "" {
		s.CacheVolume = fmt.Sprintf("polycode-cache-%.12x", sha256.Sum256([]byte(s.User+p.CacheDir)))
	}
	for name, content := range r.enforced.GitFiles {
		if name == "config" { // a shared folder may seem to belong to root
			content = slices.Concat(content, []byte("[safe]\n\tdirectory = *\n"))
		}
		s.Setup += docker.WriteFile(docker.Private+"/"+name, content)
	}
	if shim := r.enforced.GitShim; shim != nil {
		s.Setup += "mkdir " + containerShims + "\n" + docker.WriteFile(containerShims+"/git", shim) + "chmod +x " + containerShims + "/git\n"
	}
	return s
}

// dockerMounts turns rules into mounts. A later one for a path replaces an earlier.
func dockerMounts(base, rules []plan.Rule) (mounts []docker.Mount) {
	place := map[string]int{}
	for i, r := range slices.Concat(base, rules) {
		m := docker.Mount{Source: r.Path, Target: containerPath(r.Path)}
		switch r.Access {
		case plan.Hidden:
			if r.Dir {
				m.Kind = docker.EmptyFolder
			}
		case plan.Sealed:
			m.Kind, m.Mode, m.Size, m.Time = docker.Text, r.Mode, r.Size, r.Time
		case plan.Replaced:
			m.Kind, m.Mode, m.Content = docker.Text, r.Mode|0o644, r.Content
		case plan.ReadOnly, plan.Frozen:
			m.Kind, m.Inner = docker.ReadOnly, i >= len(base)
		case plan.Writable, plan.Pinned: // only what is writable gets pinned
			m.Kind, m.Inner = docker.Writable, i >= len(base)
		default: // the container has its own scratch folders and caches
			continue
		}
		if at, ok := place[r.Path]; ok {
			m.Inner = false
			mounts[at] = m
		} else if !m.Inner || !isLink(r.Path) { // a mount would follow it
			place[r.Path], mounts = len(mounts), append(mounts, m)
		}
	}
	return mounts
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}
