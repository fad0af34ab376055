package undo

import (
	"bufio"
	"io"
	"os"
	"strings"
	"syscall"

	"polycode/internal/gitrepo"
)

// head sums up the branch and the commit that are checked out. It is only ever
// compared, since a command can make these files hold anything.
func head(repo *gitrepo.Repo) digest {
	if repo == nil {
		return digest{}
	}
	text := findLine(repo.GitDir, "HEAD", "")
	if ref, ok := strings.CutPrefix(text, "ref: "); ok {
		commit := findLine(repo.CommonDir, ref, "")
		if commit == "" {
			commit, _, _ = strings.Cut(findLine(repo.CommonDir, "packed-refs", " "+ref), " ")
		}
		if commit == "" {
			// With reftable, a change to any ref counts.
			commit = findLine(repo.CommonDir, "reftable/tables.list", "") + findLine(repo.GitDir, "reftable/tables.list", "")
		}
		text += " " + commit
	}
	return digestOf([]byte(text))
}

// findLine returns the last line with a suffix in a file below dir, or nothing.
func findLine(dir, name, suffix string) (found string) {
	const maxRefs = 256 << 20
	root, err := os.OpenRoot(dir + "/.")
	if err != nil {
		return ""
	}
	defer root.Close()
	f, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	for lines := bufio.NewScanner(io.LimitReader(f, maxRefs)); lines.Scan(); {
		if line := lines.Text(); strings.HasSuffix(line, suffix) {
			found = line
		}
	}
	return found
}
