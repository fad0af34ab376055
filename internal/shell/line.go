// Package shell parses a command line into the programs and paths that it
// names. That only saves prompts; the sandbox is what enforces.
package shell

// Line is what a command line would do, as far as its text shows.
type Line struct {
	Text string
}
