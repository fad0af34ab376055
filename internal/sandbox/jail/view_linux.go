package jail

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"

	"polycode/internal/sandbox/plan"
)

// view is a mount namespace in which rules narrow the root. Its fields belong
// to its thread. Both views exist before any command, so that none can move a
// file away while its mask is on the way.
type view struct {
	builder
	thread    thread
	namespace int
	base      map[string]mount
	rules     []plan.Rule
	stacks    map[string][]mount // by place, the newest last
}

func newView(base *root, number int) (*view, error) {
	v := &view{builder: builder{prefix: "view" + strconv.Itoa(number) + "-"}, thread: newThread(), base: base.outer, stacks: map[string][]mount{}}
	return v, v.thread.run(func() (err error) {
		if err := unix.Unshare(unix.CLONE_NEWNS); err != nil {
			return err
		}
		v.namespace, err = unix.Open("/proc/thread-self/ns/mnt", unix.O_RDONLY|unix.O_CLOEXEC, 0)
		return err
	})
}

// enforce mounts what is missing. While processes live it removes no
// mask, so that they never get a glimpse.
func (v *view) enforce(idle bool) error {
	if idle {
		v.removeStale()
	}
	v.outer = maps.Clone(v.base)
	renewed := false // a hidden folder was, and lacks its files
	for _, r := range v.rules {
		stack := v.stacks[place(r)]
		if len(stack) > 0 {
			if m := stack[len(stack)-1]; same(m.Rule, r) && (m.id == 0 && !renewed || m.onTop()) {
				if m.id != 0 && r.Access != plan.Pinned {
					v.outer[r.Path] = m
				}
				continue
			} else if m.Access == plan.ReadOnly || m.Access == plan.Writable {
				m.remove() // nothing can be mounted on a file that the host has replaced
			}
		}
		m, err := v.apply(r)
		if err != nil {
			return fmt.Errorf("cannot protect %s: %s", r.Path, err.Error())
		}
		if renewed = renewed || m.folder != ""; m.Path != "" {
			v.stacks[place(r)] = append(slices.DeleteFunc(stack, func(old mount) bool { return old.id == 0 || old.id == m.id }), m)
		}
	}
	return nil
}

// same reports whether the mount for one rule serves the other.
func same(a, b plan.Rule) bool {
	switch a.Access {
	case plan.ReadOnly, plan.Writable:
		return a.Access == b.Access && a.Inode == b.Inode
	case plan.Sealed:
		return a.Access == b.Access && a.Mode == b.Mode && a.Size == b.Size && a.Time.Equal(b.Time)
	}
	return a.Access == b.Access && a.Mode == b.Mode && bytes.Equal(a.Content, b.Content)
}

// open returns a descriptor of the mount, if commands meet it at its place.
func (m mount) open() (fd int, ok bool) {
	fd, err := locate(place(m.Rule))
	if err != nil {
		return -1, false
	}
	if info, err := stat(fd); err == nil && info.Mnt_id == m.id && info.Attributes&unix.STATX_ATTR_MOUNT_ROOT != 0 {
		return fd, true
	}
	unix.Close(fd)
	return -1, false
}

func (m mount) onTop() bool {
	fd, ok := m.open()
	return ok && unix.Close(fd) == nil
}

func (m mount) remove() {
	if fd, ok := m.open(); ok {
		_ = unix.Unmount(byDescriptor(fd), unix.MNT_DETACH) // one that stays shows nothing new
		unix.Close(fd)
	}
}

// removeStale unmounts what the rules no longer ask for.
func (v *view) removeStale() {
	wanted := make(map[string]plan.Rule, len(v.rules))
	for _, r := range v.rules {
		wanted[place(r)] = r
	}
	for at, stack := range v.stacks {
		if r, ok := wanted[at]; ok && len(stack) == 1 && same(stack[0].Rule, r) {
			continue
		}
		for _, m := range slices.Backward(stack) {
			m.remove()
		}
		delete(v.stacks, at)
	}
}
