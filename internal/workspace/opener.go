package workspace

import (
	"errors"
	"strings"

	"polycode/internal/tree"
)

// Opener opens many of the paths that Files returned, fastest in their order.
// It follows no link, and is for one goroutine.
type Opener struct {
	w       *Workspace
	folder  string        // that the last handle is of, with a final slash
	handles []tree.Handle // of the top, then of each step to folder
}

// NewOpener returns an Opener, which the caller closes.
func (w *Workspace) NewOpener() (*Opener, error) {
	top, err := tree.OpenHandle(w.path)
	if err != nil {
		return nil, err
	}
	return &Opener{w: w, handles: []tree.Handle{top}}, nil
}

// Open opens a regular file, unless it has become a protected one.
func (o *Opener) Open(rel string) (tree.Reader, error) {
	for !strings.HasPrefix(rel, o.folder) {
		o.handles[len(o.handles)-1].Close()
		o.handles = o.handles[:len(o.handles)-1]
		o.folder = o.folder[:strings.LastIndexByte(o.folder[:len(o.folder)-1], '/')+1]
	}
	for {
		parent := o.handles[len(o.handles)-1]
		name, _, isFolder := strings.Cut(rel[len(o.folder):], "/")
		if !isFolder {
			return o.file(parent, rel, name)
		}
		h, err := parent.Folder(name)
		if err != nil {
			return tree.Reader{}, err
		}
		here := rel[:len(o.folder)+len(name)]
		id, err := h.ID()
		if err == nil {
			err = o.w.admit(rel, here, id)
		}
		if err != nil {
			h.Close()
			return tree.Reader{}, err
		}
		o.handles, o.folder = append(o.handles, h), rel[:len(here)+1]
	}
}

func (o *Opener) file(parent tree.Handle, rel, name string) (tree.Reader, error) {
	r, err := parent.File(name)
	if err == nil {
		if err = o.w.admit(rel, rel, r.ID); err != nil {
			r.Close()
		}
	}
	return r, err
}

// Close releases the folders that are open.
func (o *Opener) Close() {
	for _, h := range o.handles {
		h.Close()
	}
}

// Skipped reports whether an error of an Opener means only that the path is
// gone, or is a link or something else that tools leave out.
func Skipped(err error) bool {
	return tree.Gone(err) || errors.Is(err, tree.ErrNotRegular) || errors.Is(err, ErrProtected)
}
