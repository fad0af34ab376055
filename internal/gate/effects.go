// Package gate decides, from its declared effects alone, whether a tool call
// may run.
package gate

import "polycode/internal/shell"

// Class is how much harm a call can do. The zero value is the worst.
type Class int

// The classes.
const (
	Dangerous Class = iota
	Mutating
	Safe
)

// Effects is what a call declares before it runs. Paths are as
// workspace.Resolve returns them: relative to the project, links followed.
type Effects struct {
	Tool     string // the name that rules know it by; the called tool's if empty
	Class    Class
	Reads    []string
	Writes   []string
	Command  *shell.Line // a command line for the sandbox
	Untraced bool        // Command redirects to a file that Writes does not list
	OnHost   bool        // Command is to run outside the sandbox
	Host     string      // the host that web_fetch would contact
}
