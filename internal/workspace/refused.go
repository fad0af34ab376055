package workspace

import (
	"errors"
	"fmt"
)

// The two kinds of refusal, for errors.Is.
var (
	ErrOutside   = errors.New("outside the project")
	ErrProtected = errors.New("protected")
)

// Refused is the error for a path that policy keeps from tools.
type Refused struct {
	Path   string
	kind   error
	why    string
	remedy string
}

func (r *Refused) Error() string { return fmt.Sprintf("%s is %v: %s", r.Path, r.kind, r.why) }

// Unwrap returns ErrOutside or ErrProtected.
func (r *Refused) Unwrap() error { return r.kind }

// Remedy names the setting that would allow the path, or is empty.
func (r *Refused) Remedy() string { return r.remedy }

// reason is why a path is protected. The zero value is no reason.
type reason struct {
	why    string
	remedy string
	// firm means that neither sandbox.expose nor git's copy stands in for it.
	firm bool
	// toolsOnly means that commands see the file all the same.
	toolsOnly bool
	// settings marks .polycode, whose shared entries stay usable.
	settings bool
}

func (r reason) protects() bool { return r.why != "" }

// hides reports whether the path is kept from commands too.
func (r reason) hides() bool { return r.protects() && !r.toolsOnly }

func (r reason) refuse(path string) error {
	return &Refused{Path: path, kind: ErrProtected, why: r.why, remedy: r.remedy}
}

const carryOn = "; go on without it, or ask the user"

var (
	holdsSecrets  = reason{why: "it may hold secrets" + carryOn}
	holdsSettings = reason{why: "it holds poly's settings; only .polycode/memory.md and .polycode/reviews/ are open", firm: true, settings: true}
	holdsState    = reason{why: "it holds poly's own keys or state" + carryOn, firm: true}
	belongsToGit  = reason{why: "it belongs to git; use git commands instead", toolsOnly: true}
	runByGit      = reason{why: "git would run or obey it outside the sandbox; ask the user to make this change"}
)

func deniedBy(g glob) reason {
	rule := "Read(" + g.text + ")"
	return reason{why: "the rule " + rule + " denies it" + carryOn, remedy: "remove " + rule + " from permissions.deny", firm: true}
}
