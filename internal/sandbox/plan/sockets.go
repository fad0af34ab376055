package plan

import (
	"bytes"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"polycode/internal/tree"
)

// socketID tells a socket from a later one at its path.
type socketID struct {
	path  string
	inode uint64
	made  int64
}

// hostSockets hides the sockets in the project at which a program of the host
// listens. A dead one stays, since a server removes it when it starts.
func (p *Planner) hostSockets(reach Reach) (rules []Rule) {
	known := p.foreign
	p.foreign = nil
	for _, rel := range p.masks.Special {
		path := p.abs(rel)
		info, err := os.Lstat(path)
		if err != nil || info.Mode()&fs.ModeSocket == 0 || slices.Contains(p.written, path) {
			continue
		}
		id := socketID{path, tree.Inode(info), info.ModTime().UnixNano()}
		foreign, met := known[id]
		if !met {
			foreign = reach == ReachNothing || boundOnHost(path)
		}
		if p.foreign == nil {
			p.foreign = map[socketID]bool{}
		}
		if p.foreign[id] = foreign && bound(path); p.foreign[id] {
			rules = slices.Concat(rules, existing(path, Hidden), p.pinParents(path))
		}
	}
	return rules
}

// bound reports whether a program may hold the socket. That program notices
// nothing, since a datagram socket connects without sending.
func bound(path string) bool {
	conn, err := net.Dial("unixgram", path)
	if err == nil {
		conn.Close()
	}
	return !errors.Is(err, syscall.ECONNREFUSED)
}

// boundOnHost looks among the sockets of poly's own network namespace. Those
// go by the path that their program gave, which may be relative.
func boundOnHost(path string) bool {
	table, _ := os.ReadFile("/proc/net/unix")
	for line := range bytes.Lines(table) {
		const pathField = 7
		fields := strings.Fields(string(line))
		if len(fields) <= pathField {
			continue
		}
		given := filepath.Clean(strings.Join(fields[pathField:], " "))
		if filepath.Base(given) != filepath.Base(path) {
			continue
		}
		if real, _ := Trace(given); !filepath.IsAbs(given) || real == path {
			return true
		}
	}
	return false
}
