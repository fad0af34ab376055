package workspace

import (
	"io/fs"
	"os"
)

// inherit does nothing: a new file takes its permissions from its folder.
func inherit(_, _ *os.File, _ fs.FileInfo) error { return nil }
