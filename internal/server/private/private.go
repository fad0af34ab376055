// Package private prepares the server's own files inside a project. The
// repository may have put anything at their paths, so no link is followed.
package private

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
)

// Folder makes each missing level below top, and returns the last one's path.
func Folder(top string, names ...string) (string, error) {
	for _, name := range names {
		top = filepath.Join(top, name)
		info, err := os.Lstat(top)
		if errors.Is(err, fs.ErrNotExist) {
			err = os.MkdirAll(top, 0o755) // the files inside are private
		} else if err == nil && !info.IsDir() {
			err = fmt.Errorf("%s is a link or a file; make it a folder", top)
		}
		if err != nil {
			return "", err
		}
	}
	return top, nil
}

// ErrIrregular is the error of Stat for anything but an ordinary file.
var ErrIrregular = errors.New("is not an ordinary file; move it away")

// Stat describes an ordinary file. It returns nil if nothing is at path.
func Stat(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s %w", filepath.Base(path), ErrIrregular)
	}
	return info, err
}

// Read returns an ordinary file's content, or nil if nothing is at path.
func Read(path string) ([]byte, error) {
	if info, err := Stat(path); info == nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// Append adds text to an ordinary file, which it creates if need be.
func Append(path string, text []byte, mode fs.FileMode) error {
	if _, err := Stat(path); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Close())
}

// Exclude lists a pattern in info/exclude, if the project is a git checkout.
// That file is never committed, so the project shows no change.
func Exclude(project, pattern string) error {
	repo := gitrepo.At(project)
	if repo == nil {
		return nil
	}
	info, err := Folder(repo.CommonDir, "info")
	if err != nil {
		return err
	}
	path := filepath.Join(info, "exclude")
	text, err := Read(path)
	if err != nil || slices.Contains(strings.Split(string(text), "\n"), pattern) {
		return err
	}
	if len(text) > 0 && text[len(text)-1] != '\n' {
		pattern = "\n" + pattern
	}
	return Append(path, []byte(pattern+"\n"), 0o644)
}
