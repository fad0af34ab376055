package tool

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"polycode/internal/gate"
	"polycode/internal/textfile"
	"polycode/internal/workspace"
)

// The texts are pointers so that a missing one is not taken for a deletion.
type (
	writeArgs struct {
		Path    string  `json:"path"`
		Content *string `json:"content"`
	}
	editArgs struct {
		Path string  `json:"path"`
		Old  string  `json:"old"`
		New  *string `json:"new"`
		All  bool    `json:"all"`
	}
)

func (f *files) write(a writeArgs) (Call, error) {
	if a.Content == nil {
		return Call{}, errors.New("content is missing; give the file's whole text")
	}
	if strings.HasSuffix(a.Path, "/") {
		return Call{}, errors.New("the path ends in a slash; name a file, and its folders will be made")
	}
	return f.mutation(a.Path, *a.Content, true, func(d *textfile.Document) (textfile.Change, error) { return d.Write(*a.Content) })
}

func (f *files) edit(a editArgs) (Call, error) {
	switch {
	case a.Old == "":
		return Call{}, errors.New("old is empty; give the text to replace, or use write for a whole file")
	case a.New == nil:
		return Call{}, errors.New(`new is missing; give the new text, or "" to delete`)
	case a.Old == *a.New:
		return Call{}, errors.New("old and new are the same; give the changed text as new")
	}
	return f.mutation(a.Path, "", false, func(d *textfile.Document) (textfile.Change, error) { return d.Edit(a.Old, *a.New, a.All) })
}

// revision is a change that is worked out but not yet made.
type revision struct {
	textfile.Change
	old  []byte // nil for a new file
	diff string
}

// mutation works the change out once, so that what is written is what an
// approval showed.
func (f *files) mutation(path, content string, create bool, change func(*textfile.Document) (textfile.Change, error)) (Call, error) {
	rel, err := f.ws.ResolveWrite(path, []byte(content))
	if err != nil {
		return Call{}, err
	}
	plan := sync.OnceValues(func() (revision, error) {
		r, err := f.revise(rel, create, change)
		if err != nil {
			err = f.explain(context.Background(), rel, err)
		}
		return r, err
	})
	return Call{
		Effects: gate.Effects{Class: gate.Mutating, Writes: []string{rel}},
		Summary: f.ws.Display(rel),
		Diff: func() (string, error) {
			r, err := plan()
			return r.diff, err
		},
		Run: func(ctx context.Context, _ Live) (Result, error) {
			r, err := plan()
			if err != nil {
				return Result{}, err
			}
			if !r.idle() {
				if err := f.ws.Replace(rel, r.old, r.Data); err != nil {
					return Result{}, f.explain(ctx, rel, err)
				}
			}
			f.remember(rel, maphash.Bytes(f.seed, r.Data))
			return Result{Text: r.report(f.ws.Display(rel)), Diff: r.diff}, nil
		},
	}, nil
}

func (f *files) revise(rel string, create bool, change func(*textfile.Document) (textfile.Change, error)) (r revision, err error) {
	from := "a/" + rel
	switch r.old, err = f.ws.ReadResolved(rel, maxEditable); {
	case create && errors.Is(err, fs.ErrNotExist):
		from = "/dev/null"
	case err != nil:
		return r, err
	case f.stale(rel, r.old):
		return r, workspace.ErrChanged
	case create && f.forgotten(rel):
		return r, errors.New("it may have changed before this conversation was resumed; read it again, then redo the change")
	}
	document, err := textfile.Parse(r.old, f.redactor)
	if err != nil {
		return r, err
	}
	if r.Change, err = change(document); err != nil {
		return r, err
	}
	r.diff = udiff.Unified(from, "b/"+rel, r.Before, r.After)
	return r, nil
}

func (r revision) idle() bool { return r.old != nil && bytes.Equal(r.old, r.Data) }

func (r revision) report(name string) string {
	switch {
	case r.idle():
		return name + " already holds this text; nothing changed"
	case r.old == nil:
		return fmt.Sprintf("Created %s (%d bytes)", name, len(r.After))
	case r.Places == 0:
		return fmt.Sprintf("Replaced %s (%d bytes)", name, len(r.After))
	case r.Tolerant:
		return fmt.Sprintf("Edited %s at line %d. old matched only apart from white space, so the change follows the file's indentation", name, r.Line)
	case r.Places > 1:
		return fmt.Sprintf("Edited %s in %d places, the first at line %d", name, r.Places, r.Line)
	}
	return fmt.Sprintf("Edited %s at line %d", name, r.Line)
}
