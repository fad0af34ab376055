package undo

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An Outcome is what became of a path.
type Outcome int

// The outcomes. All but the first two leave the path alone.
const (
	Restored  Outcome = iota
	Removed           // it was absent before
	Changed           // by someone else, at another time
	NotEmpty          // a folder that holds something undo does not remove
	Protected         // it has become so since
	Unsaved           // too large or unreadable
	Ignored           // by git
	outcomes
)

// maxListed is how many paths of one outcome a report's text names.
const maxListed = 40

// A Report says what Revert did.
type Report struct {
	Label   string
	Redo    bool
	Paths   [outcomes][]string // from the top of the project; a folder's ends in a slash
	maxFile int64
}

func (r *Report) add(o Outcome, rel string) { r.Paths[o] = append(r.Paths[o], rel) }

func (r *Report) addState(o Outcome, rel string, s state) {
	if s.Kind == folder {
		rel += "/"
	}
	r.add(o, rel)
}

// String is the report for a person or a model. Odd names are quoted.
func (r Report) String() string {
	var text strings.Builder
	verb := "Undid"
	if r.Redo {
		verb = "Redid"
	}
	amount := "the file changes"
	if len(r.Paths[Restored])+len(r.Paths[Removed]) == 0 {
		amount = "none of the file changes"
	}
	fmt.Fprintf(&text, "%s %s of %q.", verb, amount, r.Label)
	titles := [outcomes]string{
		Restored:  "Restored",
		Removed:   "Removed",
		Changed:   "Left alone, since they were also changed at another time",
		NotEmpty:  "Left alone, since they are not empty",
		Protected: "Left alone, since they are protected",
		Unsaved:   fmt.Sprintf("Not covered (over %d MiB, unreadable, or past the store's size)", r.maxFile>>20),
		Ignored:   "Not covered (ignored by git, or protected)",
	}
	for o, paths := range r.Paths {
		if len(paths) > 0 {
			text.WriteString("\n" + titles[o] + ":")
		}
		for _, rel := range slices.Sorted(slices.Values(paths))[:min(len(paths), maxListed)] {
			text.WriteString("\n  " + quoteOdd(rel))
		}
		if len(paths) > maxListed {
			fmt.Fprintf(&text, "\n  and %d more", len(paths)-maxListed)
		}
	}
	return text.String()
}

func quoteOdd(name string) string {
	if quoted := strconv.Quote(name); quoted[1:len(quoted)-1] != name {
		return quoted
	}
	return name
}
