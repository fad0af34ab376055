//go:build !linux

package plan

// linkless is false where the system cannot tell in one step.
func linkless(string) bool { return false }
