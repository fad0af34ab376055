package sandbox

import "strings"

// Explain returns notes for a failed command whose output shows that it met the sandbox.
func Explain(p Policy, output string) []string {
	if strings.Contains(output, ".git") && strings.Contains(output, "Read-only file system") {
		return []string{".git is writable only for a command line that itself runs git."}
	}
	return nil
}
