package jail

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"

	"polycode/internal/sandbox/plan"
)

// The init works in the store: a tmpfs, stacked on the host's root, that holds
// what stands in for hidden files. So its absolute paths are the host's, and
// relative ones the store's. Commands have rootFolder as their root.
const rootFolder = "root"

// root is the file system that both views start from.
type root struct {
	builder
	setup   Setup
	limited bool // the kernel enforces MaxProcesses
}

func buildRoot(setup Setup) (*root, error) {
	r := &root{setup: setup, builder: builder{prefix: "base", outer: map[string]mount{}}}
	if err := enterStore(); err != nil {
		return nil, fmt.Errorf("mounting a tmpfs: %w", err)
	}
	rules := []plan.Rule{
		{Path: "/", Dir: true}, {Path: "/dev/shm", Access: plan.Scratch, Dir: true},
	}
	for _, name := range []string{"null", "zero", "full", "random", "urandom", "tty"} {
		rules = append(rules, plan.Rule{Path: "/dev/" + name, Access: plan.ReadOnly})
	}
	for name, target := range map[string]string{
		"ptmx": "pts/ptmx", "fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2",
	} {
		rules = append(rules, plan.Rule{Path: "/dev/" + name, Access: plan.Link, Content: []byte(target)})
	}
	for _, rule := range append(rules, setup.Rules...) {
		if err := r.add(rule); err != nil {
			return nil, fmt.Errorf("mounting %s: %w", rule.Path, err)
		}
	}
	if err := r.addKernel("/dev/pts", func() (int, error) {
		return newFS("devpts", unix.MOUNT_ATTR_NOSUID|unix.MOUNT_ATTR_NOEXEC, "ptmxmode=0666", "mode=0620", "max=256")
	}); err != nil {
		return nil, err
	}
	if err := r.addKernel("/proc", r.newProc); err != nil {
		return nil, err
	}
	hidden := []string{"keys"}
	if os.Geteuid() == 0 {
		hidden = append(hidden, "timer_list", "slabinfo", "vmallocinfo", "kpagecount", "kpageflags", "kpagecgroup", "tty/driver", "sys/kernel/usermodehelper")
	}
	for _, name := range hidden {
		if _, err := r.apply(plan.Rule{Path: "/proc/" + name}); err != nil {
			return nil, fmt.Errorf("hiding /proc/%s: %w", name, err)
		}
	}
	return r, nil
}

func enterStore() error {
	store, err := newFS("tmpfs", writable, "mode=0700")
	if err != nil {
		return err
	}
	defer unix.Close(store)
	if err := unix.MoveMount(store, "", unix.AT_FDCWD, "/", unix.MOVE_MOUNT_F_EMPTY_PATH); err != nil {
		return err
	}
	if err := unix.Fchdir(store); err != nil {
		return err
	}
	return unix.Mkdir(rootFolder, 0o755)
}

func (r *root) add(rule plan.Rule) error {
	if rule.Access != plan.Cache {
		_, err := r.apply(rule)
		return err
	}
	// A cache is a convenience, and a command may have put something in its way.
	_, _ = r.mount(rule, func(int) (int, error) { return r.newCache(rule) })
	return nil
}

func (r *root) addKernel(path string, source func() (int, error)) error {
	if _, err := r.mount(plan.Rule{Path: path, Access: plan.Writable, Dir: true}, func(int) (int, error) { return source() }); err != nil {
		return fmt.Errorf("mounting %s: %w", path, err)
	}
	return nil
}

func (r *root) newProc() (int, error) {
	proc, err := newFS("proc", writable|unix.MOUNT_ATTR_NOEXEC)
	if err != nil {
		return -1, err
	}
	set := func(name string, value int) error {
		return os.WriteFile(byDescriptor(proc)+"/sys/"+name, []byte(strconv.Itoa(value)), 0)
	}
	// Conveniences, and this network is the jail's own.
	_ = set("net/ipv4/ip_unprivileged_port_start", 0)
	if r.limited = os.Geteuid() != 0; r.limited {
		return proc, nil
	}
	// RLIMIT_NPROC spares root. Before Linux 6.14, pid_max is the whole machine's.
	r.limited = KernelAtLeast(6, 14) && set("kernel/pid_max", MaxProcesses) == nil
	// Root owns the kernel's settings, and needs no capability to change them.
	return proc, restrict(proc, readOnly)
}

// KernelAtLeast compares the version of the running Linux.
func KernelAtLeast(major, minor int) bool {
	var name unix.Utsname
	var has [2]int
	_ = unix.Uname(&name)
	_, _ = fmt.Sscanf(unix.ByteSliceToString(name.Release[:]), "%d.%d", &has[0], &has[1])
	return has[0] > major || has[0] == major && has[1] >= minor
}

// newCache prefers a cache that is warm to one that lasts, where the file
// systems do not allow both.
func (r *root) newCache(rule plan.Rule) (int, error) {
	if rule.Seeded {
		for _, layers := range []string{r.setup.Layers, "layers"} {
			if layers == "" {
				continue
			}
			if tree, err := newOverlay(rule.Path, filepath.Join(layers, rule.Name)); err == nil {
				return tree, nil
			}
		}
	}
	dir := filepath.Join(r.setup.Shared, rule.Name)
	if r.setup.Shared == "" || os.MkdirAll(dir, 0o700) != nil {
		return newFS("tmpfs", writable, "mode=0700")
	}
	return clone(dir, writable)
}

// newOverlay shows seed with the changes that dir keeps. It is volatile, or
// each jail's end would sync the whole disk.
func newOverlay(seed, dir string) (int, error) {
	upper, work := filepath.Join(dir, "upper"), filepath.Join(dir, "work")
	if err := errors.Join(os.RemoveAll(filepath.Join(work, "work/incompat")), os.MkdirAll(upper, 0o700), os.MkdirAll(work, 0o700)); err != nil {
		return -1, err
	}
	options := []string{"userxattr", "volatile", "index=off"}
	for name, path := range map[string]string{"lowerdir": seed, "upperdir": upper, "workdir": work} {
		fd, err := locate(path)
		if err != nil {
			return -1, err
		}
		defer unix.Close(fd)
		options = append(options, name+"="+byDescriptor(fd))
	}
	tree, err := newFS("overlay", writable, options...)
	for _, made := range []string{"work", "work/incompat", "work/incompat/volatile"} {
		_ = os.Chmod(filepath.Join(work, made), 0o700) // or the user could not delete the cache
	}
	return tree, err
}
