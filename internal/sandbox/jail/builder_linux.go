package jail

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"polycode/internal/sandbox/plan"
)

// mount is a rule in force.
type mount struct {
	plan.Rule
	id     uint64 // 0 for a file that was made, not mounted
	folder string // in the store: the content of a hidden folder
}

// builder turns rules into mounts.
type builder struct {
	prefix string // of its names in the store
	count  int
	outer  map[string]mount // by path
}

// place is where a rule's mount goes. A pin goes on the host's side, out of the
// commands' sight: any mount in the namespace stops a rename, and there it does
// not split the project into file systems between which nothing can be moved.
func place(r plan.Rule) string {
	if r.Access == plan.Pinned {
		return r.Path
	}
	return rootFolder + r.Path
}

func (b *builder) newName() string {
	b.count++
	return b.prefix + strconv.Itoa(b.count)
}

// enclosing returns the mount that holds path.
func (b *builder) enclosing(path string) mount {
	for path != "/" {
		path = filepath.Dir(path)
		if m, ok := b.outer[path]; ok {
			return m
		}
	}
	return mount{}
}

// ours returns the name by which to make a file at path, or "" if that would
// leave a stub among the user's files.
func (b *builder) ours(path string) string {
	switch outer := b.enclosing(path); {
	case outer.folder != "":
		return filepath.Join(outer.folder, strings.TrimPrefix(path, outer.Path))
	case outer.Access == plan.Scratch || outer.Access == plan.Cache:
		return rootFolder + path
	}
	return ""
}

// apply enforces one rule. It returns the zero mount if the path does not exist.
func (b *builder) apply(r plan.Rule) (mount, error) {
	if r.Access == plan.Link || r.Access == plan.Sealed || r.Access == plan.Replaced {
		if name := b.ours(r.Path); name != "" && b.enclosing(r.Path).Access != plan.Cache {
			if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
				return mount{}, err
			}
			draft := filepath.Join(filepath.Dir(name), "~"+b.newName()) // the views share the root's folders
			return mount{Rule: r}, errors.Join(writeStandIn(draft, r), os.Rename(draft, name))
		} else if r.Access == plan.Link {
			return mount{}, nil
		}
	}
	var folder string
	m, err := b.mount(r, func(target int) (int, error) {
		switch r.Access {
		case plan.Pinned:
			return cloneAt(target, 0)
		case plan.Frozen:
			return cloneAt(target, readOnly) // with the masks inside it
		case plan.Scratch:
			if r.Path == "/tmp" || r.Path == "/var/tmp" || r.Path == "/dev/shm" {
				return newFS("tmpfs", writable, "mode=1777")
			}
			return newFS("tmpfs", writable, "mode=0700")
		case plan.ReadOnly, plan.Writable:
			if plan.Within("/dev", r.Path) && !plan.Within("/dev/shm", r.Path) {
				return clone(r.Path, readOnlyDevice)
			} else if r.Access == plan.ReadOnly {
				return clone(r.Path, readOnly)
			}
			return clone(r.Path, writable)
		}
		info, err := stat(target)
		name := b.newName()
		switch {
		case err != nil:
		case info.Mode&unix.S_IFMT == unix.S_IFDIR:
			folder, err = name, os.Mkdir(name, 0o755)
		case r.Access == plan.Hidden:
			// Opening it is refused, and loaders of .env files skip what is no regular file.
			name = os.DevNull
		default:
			err = writeStandIn(name, r)
		}
		if err != nil {
			return -1, err
		}
		return clone(name, readOnly)
	})
	if m.folder = folder; m.id != 0 && r.Access != plan.Pinned {
		b.outer[r.Path] = m
	}
	return m, err
}

func writeStandIn(name string, r plan.Rule) error {
	switch r.Access {
	case plan.Link:
		return os.Symlink(string(r.Content), name)
	case plan.Sealed:
		return errors.Join(os.WriteFile(name, nil, r.Mode), os.Truncate(name, r.Size), os.Chtimes(name, r.Time, r.Time))
	}
	return os.WriteFile(name, r.Content, 0o644|r.Mode)
}

// mount attaches what source returns at the rule's place.
func (b *builder) mount(r plan.Rule, source func(target int) (int, error)) (mount, error) {
	target, err := locate(place(r))
	if name := b.ours(r.Path); errors.Is(err, unix.ENOENT) && name != "" && r.Access != plan.Pinned && r.Access != plan.Frozen {
		if err := create(name, r.Dir); err != nil {
			return mount{}, fmt.Errorf("making a place for it: %w", err)
		}
		target, err = locate(place(r))
	}
	if absent(err) {
		return mount{}, nil
	} else if err != nil {
		return mount{}, err
	}
	defer unix.Close(target)
	tree, err := source(target)
	if err == nil {
		defer unix.Close(tree)
		err = attach(tree, target)
	} else if r.Access == plan.Hidden || r.Access == plan.Sealed || r.Access == plan.Replaced { // a mask's source is never missing for a good reason
		return mount{}, err
	}
	if errors.Is(err, unix.ENOENT) { // removed meanwhile
		return mount{}, nil
	} else if err != nil {
		return mount{}, err
	}
	info, err := stat(tree)
	m := mount{Rule: r, id: info.Mnt_id}
	if r.Access != plan.Pinned {
		b.outer[r.Path] = m
	}
	return m, err
}

// create makes an empty file or folder with its parents. It follows no link,
// which an earlier command could have left in a cache.
func create(path string, dir bool) error {
	parent, err := locate(filepath.Dir(path))
	if errors.Is(err, unix.ENOENT) {
		if err = create(filepath.Dir(path), true); err == nil {
			parent, err = locate(filepath.Dir(path))
		}
	}
	if err != nil {
		return err
	}
	defer unix.Close(parent)
	if dir {
		err = unix.Mkdirat(parent, filepath.Base(path), 0o755)
	} else {
		err = unix.Mknodat(parent, filepath.Base(path), unix.S_IFREG, 0)
	}
	if errors.Is(err, unix.EEXIST) {
		return nil
	}
	return err
}
