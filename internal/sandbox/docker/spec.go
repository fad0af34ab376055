package docker

import (
	"encoding/csv"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Label marks the containers and volumes that poly makes.
const Label = "polycode.sandbox"

// Folders of every container.
const (
	// Private is empty at the start, and no other container shares it.
	Private = "/run/polycode"
	// Cache is where Spec.CacheVolume is.
	Cache = "/var/cache/polycode"
)

// MaxProcesses bounds the processes and threads in a container.
const MaxProcesses = 1024

// keeperUser runs the first process, which only waits for poly to go away.
// Commands have another uid, so they can neither stop it nor keep it waiting.
const keeperUser = "65533:65533"

// keeperStarted is the line that the first process prints after its mounts.
const keeperStarted = "started"

// awaitGit gives the channel of WatchGit up to a second.
const awaitGit = `n=0; while [ $((n += 1)) -le 20 ] && grep -qs ' (git) [^Z]' /proc/[0-9]*/stat; do sleep 0.05; done`

// Spec describes a container.
type Spec struct {
	Image       string
	User        string // uid:gid of commands
	Memory      string
	Network     bool
	Ports       []int // published on the engine's loopback
	Mounts      []Mount
	CacheVolume string // a named volume, which outlives the container
	Setup       string // a script to run once; if it exits, so does the start
}

// Mount is one path in a container. The zero Kind hides a file.
type Mount struct {
	Kind           MountKind
	Source, Target string
	// A Text's file holds Content, or is Size bytes long and dated Time.
	Content []byte
	Mode    fs.FileMode
	Size    int64
	Time    time.Time
	// Inner says that Source is also shown by an outer mount. Commands can
	// write near it, so it is checked after mounting.
	Inner bool
}

// MountKind says what a Mount shows.
type MountKind int

// The kinds. Only Writable can be changed.
const (
	EmptyFile MountKind = iota
	EmptyFolder
	Text     // Content
	ReadOnly // Source, a path on the engine's machine
	Writable
)

// flag returns an argument of docker run. The value of --mount is one record of
// CSV; unlike --volume, it never creates a missing source.
func (m Mount) flag() string {
	fields := []string{"type=bind", "source=" + m.Source, "target=" + m.Target, "readonly"}
	switch m.Kind {
	case EmptyFile:
		fields[1] = "source=/dev/null"
	case EmptyFolder:
		if !strings.Contains(m.Target, ":") { // --volumes-from fails on the other form
			return "--tmpfs=" + m.Target + ":ro,mode=0555"
		}
		fields[0], fields[1] = "type=tmpfs", "tmpfs-mode=0555"
	case Writable:
		fields = fields[:3]
	}
	var record strings.Builder
	_ = csv.NewWriter(&record).WriteAll([][]string{fields})
	return "--mount=" + strings.TrimSuffix(record.String(), "\n")
}

// lockedDown returns the start of the arguments of every container. It ends
// when its input does, as it will however poly ends, and is then removed.
func lockedDown(name, user string) []string {
	args := []string{
		"run", "--rm", "--interactive", "--name", name, "--label", Label, "--pull", "never",
		"--user", user, "--cap-drop", "ALL", "--security-opt", "no-new-privileges", "--read-only",
		"--pids-limit", strconv.Itoa(MaxProcesses), "--ulimit", "core=0",
		"--log-driver", "none", "--no-healthcheck", "--workdir", "/", "--entrypoint", "sh",
	}
	// The client would fill these from its own config, passwords included.
	for _, name := range []string{"HTTP_PROXY", "HTTPS_PROXY", "FTP_PROXY", "ALL_PROXY", "NO_PROXY"} {
		args = append(args, "--env", name+"=", "--env", strings.ToLower(name)+"=")
	}
	return args
}

// arguments returns those of docker run. With a main container, the new one
// shares all with it but its mounts.
func (s Spec) arguments(name, main string) []string {
	args := append(lockedDown(name, keeperUser), "--memory", s.Memory, "--memory-swap", s.Memory, "--tmpfs", Private+":mode=1777,exec")
	if main != "" {
		shared := "container:" + main
		args = append(args, "--network", shared, "--pid", shared, "--ipc", shared, "--volumes-from", main)
	} else {
		args = append(args, "--ipc", "shareable", "--shm-size", "256m", "--mount", "type=volume,target=/tmp")
		if s.CacheVolume != "" {
			args = append(args, "--mount", "type=volume,volume-label="+Label+",source="+s.CacheVolume+",target="+Cache)
		}
		args = append(args, s.network()...)
	}
	for _, m := range s.Mounts {
		args = append(args, m.flag())
	}
	// The shell stays, since it collects the orphans while it waits for cat.
	return append(args, "--", s.Image, "-c", "cat /proc/self/mountinfo; echo "+keeperStarted+"; cat >/dev/null; "+awaitGit+"; exit 0")
}

func (s Spec) network() []string {
	if !s.Network {
		return []string{"--network", "none"}
	}
	var args []string
	for _, port := range slices.Compact(slices.Sorted(slices.Values(s.Ports))) {
		args = append(args, "--publish", fmt.Sprintf("127.0.0.1:%d:%[1]d", port))
	}
	return args
}
