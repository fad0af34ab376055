// Package store writes poly's own small files, outside the project.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"github.com/tailscale/hujson"
)

// WriteFile replaces path in one step with a private file, making private
// parent folders as needed. A crash leaves the old content or the new.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-*")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err = errors.Join(err, temp.Sync(), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

// File is a JSON object with a "version" beside the fields of T under "data".
type File[T any] struct {
	Path    string
	Version int
}

type envelope[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// Load returns the content, or the zero T if there is no file yet.
func (f File[T]) Load() (T, error) {
	var stored envelope[T]
	raw, err := os.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return stored.Data, nil
	}
	if err != nil {
		return stored.Data, err
	}
	if !json.Valid(raw) { // an edit by hand may leave a comment, a last comma or a byte order mark
		raw, _ = hujson.Standardize(bytes.TrimPrefix(raw, []byte("\ufeff")))
	}
	err = json.Unmarshal(raw, &stored)
	if stored.Version > f.Version {
		return *new(T), fmt.Errorf("%s has format version %d, from a newer poly; upgrade poly", f.Path, stored.Version)
	}
	if err != nil || stored.Version < 1 {
		return *new(T), fmt.Errorf("%s is damaged; repair it or move it away", f.Path)
	}
	return stored.Data, nil
}

// Update changes the content under a lock that other processes respect.
func (f File[T]) Update(change func(*T) error) error {
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return f.unwritable(err)
	}
	lock := flock.New(f.Path + ".lock")
	if err := lock.Lock(); err != nil {
		return f.unwritable(err)
	}
	defer lock.Close()
	data, err := f.Load()
	if err != nil {
		return err
	}
	if err := change(&data); err != nil {
		return err
	}
	raw, err := json.MarshalIndent(envelope[T]{f.Version, data}, "", "  ")
	if err != nil {
		return err
	}
	if err := WriteFile(f.Path, append(raw, '\n')); err != nil {
		return f.unwritable(err)
	}
	return nil
}

func (f File[T]) unwritable(err error) error {
	return fmt.Errorf("cannot save %s: %w; make that folder writable, or free some space there", filepath.Base(f.Path), err)
}
