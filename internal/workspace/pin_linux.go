package workspace

import (
	"os"

	"golang.org/x/sys/unix"
)

// maxPins bounds the descriptors held. Past it, a new file that gets a deleted
// protected file's inode number is protected too, which errs on the safe side.
const maxPins = 2000

// pin holds a file open, since Linux reuses inode numbers at once.
func (g *guard) pin(rel string) *os.File {
	if len(g.files) >= maxPins {
		return nil
	}
	f, _ := g.w.root.OpenFile(rel, unix.O_PATH, 0)
	return f
}
