package undo

import (
	"context"
	"errors"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"polycode/internal/tree"
)

// A node is a path as the last checkpoint saw it.
type node struct {
	sighting
	inside *contents // of a folder
}

type contents struct {
	dir     *tree.Dir // what existed, covered or not; nil if nothing did
	listing *tree.Listing
	nodes   map[string]*node
}

// marks are the paths that the journal names, as a tree. Nil marks nothing.
type marks struct {
	all   bool
	below map[string]*marks
}

func marksOf(changes tree.Changes) *marks {
	if !changes.Everything && len(changes.Paths) == 0 {
		return nil
	}
	top := &marks{all: changes.Everything}
	for _, rel := range changes.Paths {
		m := top
		for name := range strings.FieldsFuncSeq(rel, isSlash) {
			if name == "." {
				break
			}
			if m.below == nil {
				m.below = map[string]*marks{}
			}
			if m.below[name] == nil {
				m.below[name] = &marks{}
			}
			m = m.below[name]
		}
		m.all = true
	}
	return top
}

func (m *marks) at(name string) *marks {
	if m == nil || m.all {
		return m
	}
	return m.below[name]
}

// A comparison brings nodes up to date with the project.
type comparison struct {
	camera
	ctx       context.Context
	fail      context.CancelCauseFunc
	protected func(rel string) bool
	workers   chan struct{}
	collect   bool // whether anyone wants the changes

	mu      sync.Mutex
	changes []change
	shared  atomic.Bool // a file with several names changed
}

func (c *comparison) report(rel string, before, after state) {
	if c.collect && before != after {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.changes = append(c.changes, change{Path: rawPath(rel), Before: before, After: after})
	}
}

// folder compares what is in the open folder h. The listing is nil if git has
// come to ignore the folder; what was covered in it stays so.
func (c *comparison) folder(h tree.Handle, was *contents, dir *tree.Dir, listing *tree.Listing, m *marks) {
	if dir.Unreadable {
		if was.dir == nil {
			was.dir = dir
		}
		return
	}
	var spare []node
	if was.nodes == nil {
		was.nodes, spare = make(map[string]*node, listing.Len()), make([]node, listing.Len())
	}
	var group sync.WaitGroup
	next, kept := 0, 0
	for _, e := range dir.Entries {
		var rel string
		var sub *tree.Listing
		if next < listing.Len() {
			if listed, inner := listing.At(next); listed[len(listed)-nameLength(dir, listed):] == e.Name {
				rel, sub = listed, inner
				next++
			}
		}
		n, listed, mark := was.nodes[e.Name], rel != "", m.at(e.Name)
		if !listed {
			rel = dir.Join(e.Name)
		}
		if e.Name == ".git" || c.protected(rel) {
			delete(was.nodes, e.Name)
			continue
		}
		known := n != nil
		if !known {
			old, existed := was.entry(e.Name)
			// Only the first sight of a path can tell that it was absent.
			if known = !existed; c.collect && e.Kind != tree.Special && (existed || !listed) && (old != e || mark != nil && mark != m) {
				c.report(rel, state{}, state{Kind: ignored})
			}
			if !listed {
				continue
			}
			if len(spare) == 0 {
				spare = make([]node, 1)
			}
			n, spare = &spare[0], spare[1:]
			if existed {
				n.inside = &contents{dir: old.Dir}
			}
			was.nodes[e.Name], mark = n, &everything
		}
		kept++
		if mark != nil {
			c.entry(h, n, dir.Path, rel, e.Name, known)
		}
		if n.Kind == folder && e.Dir != nil && (mark != nil || n.inside.dir != e.Dir || n.inside.listing != sub) {
			c.enter(&group, h, n.inside, e, sub, mark)
		}
	}
	group.Wait()
	if c.collect && was.dir != nil && was.dir != dir {
		c.uncoveredGone(was, dir)
	}
	if kept < len(was.nodes) {
		for name, n := range was.nodes {
			if _, exists := dir.Lookup(name); !exists {
				c.gone(dir.Join(name), n)
				delete(was.nodes, name)
			}
		}
	}
	was.dir, was.listing = dir, listing
}

var everything = marks{all: true}

// nameLength returns the length of the last part of a path in dir.
func nameLength(dir *tree.Dir, rel string) int {
	if dir.Path == "" {
		return len(rel)
	}
	return len(rel) - len(dir.Path) - 1
}

// entry returns what had a name at the last checkpoint, and whether anything may have.
func (was *contents) entry(name string) (tree.Entry, bool) {
	switch {
	case was.dir == nil:
		return tree.Entry{}, false
	case was.dir.Unreadable:
		return tree.Entry{Kind: tree.Folder, Dir: was.dir}, true
	}
	return was.dir.Lookup(name)
}

// entry looks at one path again. Unless its earlier state is known, what it
// finds is no change.
func (c *comparison) entry(h tree.Handle, n *node, dir, rel, name string, known bool) {
	if c.ctx.Err() != nil {
		return
	}
	now, err := c.look(h, dir, name, n.sighting)
	if err != nil {
		c.fail(&fs.PathError{Op: "save", Path: rel, Err: err})
		return
	}
	if known {
		c.report(rel, n.state, now.state)
	}
	if now.state != n.state && (now.shared || n.shared) && known {
		c.shared.Store(true)
	}
	if now.Kind != folder {
		c.emptied(rel, n)
	} else if n.inside == nil {
		n.inside = new(contents)
	}
	n.sighting = now
}

// enter compares a subfolder, on another goroutine if it may be much work.
func (c *comparison) enter(group *sync.WaitGroup, h tree.Handle, was *contents, e tree.Entry, listing *tree.Listing, m *marks) {
	visit := func() {
		if c.ctx.Err() != nil {
			return
		}
		inner, err := h.Folder(e.Name)
		switch {
		case err == nil:
			c.folder(inner, was, e.Dir, listing, m)
			inner.Close()
		case isGone(err), errors.Is(err, fs.ErrPermission):
			if was.dir == nil {
				was.dir = e.Dir
			}
		default:
			c.fail(&fs.PathError{Op: "open", Path: e.Dir.Path, Err: err})
		}
	}
	if m != nil && m.all {
		select {
		case c.workers <- struct{}{}:
			group.Go(func() {
				visit()
				<-c.workers
			})
			return
		default:
		}
	}
	visit()
}

func (c *comparison) gone(rel string, n *node) {
	c.report(rel, n.state, state{})
	if n.shared {
		c.shared.Store(true)
	}
	c.emptied(rel, n)
}

// emptied reports that all that was inside a node is gone.
func (c *comparison) emptied(rel string, n *node) {
	was := n.inside
	if n.inside = nil; was == nil || was.dir == nil || !c.collect {
		return
	}
	for name, inner := range was.nodes {
		c.gone(rel+"/"+name, inner)
	}
	c.uncoveredGone(was, new(tree.Dir))
}

// uncoveredGone names what was never saved and is not in now.
func (c *comparison) uncoveredGone(was *contents, now *tree.Dir) {
	for _, e := range was.dir.Entries {
		if was.nodes[e.Name] != nil || e.Kind == tree.Special {
			continue
		}
		if _, exists := now.Lookup(e.Name); !exists {
			c.report(was.dir.Join(e.Name), state{}, state{Kind: ignored})
		}
	}
}
