package undo

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A rawPath is a path from the top of the project. It is stored with Go's
// escapes, since JSON cannot hold a name that is not UTF-8.
type rawPath string

func (p rawPath) MarshalText() ([]byte, error) {
	quoted := strconv.AppendQuote(nil, string(p))
	return quoted[1 : len(quoted)-1], nil
}

func (p *rawPath) UnmarshalText(text []byte) error {
	rel, err := strconv.Unquote(`"` + string(text) + `"`)
	if *p = rawPath(rel); err == nil && !fs.ValidPath(strings.ToValidUTF8(rel, "?")) {
		return fs.ErrInvalid
	}
	return err
}

// A change is what happened to one path while tools ran.
type change struct {
	Path   rawPath `json:"path"`
	Before state   `json:"before,omitzero"`
	After  state   `json:"after,omitzero"`
	// Mixed is set if someone else changed the path between two calls that did.
	Mixed bool `json:"mixed,omitzero"`
}

// then joins a later change of the same path to c.
func (c change) then(next change) change {
	switch {
	case next.After.Kind == ignored, next.After == c.After: // seen twice, as a file tool's and as a command's
	case c.After.Kind == ignored:
		return next
	default:
		c.Mixed = c.Mixed || next.Mixed || next.Before != c.After
		c.After = next.After
	}
	return c
}

// covered reports whether the change is one that undo acts on or must name.
func (c change) covered() bool { return c.After.Kind != ignored && (c.Before != c.After || c.Mixed) }

// An entry adds to a turn, or says that it was undone or redone.
type entry struct {
	Turn         string   `json:"turn"`
	Conversation string   `json:"conversation,omitzero"`
	Label        string   `json:"label,omitzero"`
	Head         digest   `json:"head,omitzero"` // git's HEAD when the turn began, or was undone or redone
	Undone       bool     `json:"undone,omitzero"`
	Changes      []change `json:"changes,omitzero"`
}

// A turn is the sum of its entries.
type turn struct {
	entry
	changes map[rawPath]change
}

func (t *turn) add(changes []change) {
	for _, c := range changes {
		if earlier, ok := t.changes[c.Path]; ok {
			c = earlier.then(c)
		}
		t.changes[c.Path] = c
	}
}

// sorted returns the changes with each folder before what is in it.
func (t *turn) sorted() []change {
	return slices.SortedFunc(maps.Values(t.changes), func(a, b change) int { return strings.Compare(string(a.Path), string(b.Path)) })
}

func (t *turn) changedAnything() bool {
	for _, c := range t.changes {
		if c.Before != c.After || c.Mixed {
			return true
		}
	}
	return false
}

// record appends an entry, after the content that it refers to.
func (l *log) record(e entry) error {
	data, err := json.Marshal(e)
	if err == nil {
		_, err = l.put(entryStamp, data)
	}
	if err != nil {
		return err
	}
	return l.flush()
}

// history returns the turns that changed something, the one last touched last.
func (l *log) history() ([]*turn, error) {
	var turns []*turn
	for _, d := range l.entryDigests() {
		var e entry
		data, err := l.get(d)
		if err != nil || json.Unmarshal(data, &e) != nil {
			return nil, fmt.Errorf("%s is damaged, so nothing was changed; delete it to start again", l.path)
		}
		t := &turn{changes: map[rawPath]change{}}
		if i := slices.IndexFunc(turns, func(t *turn) bool { return t.Turn == e.Turn }); i >= 0 {
			t = turns[i]
			turns = slices.Delete(turns, i, i+1)
		}
		t.add(e.Changes)
		t.entry, t.Changes = e, nil
		turns = append(turns, t)
	}
	return slices.DeleteFunc(turns, func(t *turn) bool { return !t.changedAnything() }), nil
}
