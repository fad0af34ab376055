package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"polycode/internal/jsonc"
	"polycode/internal/store"
)

// UserFile is the name of the user's settings in the config folder.
const UserFile = "config.json"

// LoadUser reads the user's settings. A missing file is an empty one.
func LoadUser(dir string) (Config, error) {
	c, _, err := loadUser(filepath.Join(dir, UserFile))
	return c, err
}

func loadUser(path string) (Config, *jsonc.Doc, error) {
	data, err := readLimited(os.OpenFile, path, jsonc.MaxSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, nil, err
	}
	return parse(path, data)
}

func parse(name string, data []byte) (Config, *jsonc.Doc, error) {
	var c Config
	doc, err := jsonc.Decode(name, data, &c)
	if err == nil {
		err = c.validate(doc)
	}
	for name, hooks := range c.Hooks {
		c.Hooks[name] = flatten(hooks)
	}
	return c, doc, err
}

// readLimited reads a regular file, and never waits as opening a FIFO would.
func readLimited(open func(string, int, fs.FileMode) (*os.File, error), name string, limit int64) ([]byte, error) {
	file, err := open(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a regular file", name)
	}
	data, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("%s is too large; the limit is %d KiB", name, limit>>10)
	}
	return data, err
}

// SaveModel sets "model" in the user's settings, and keeps the rest as it is written.
func SaveModel(dir, id string) error {
	path := filepath.Join(dir, UserFile)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	_, doc, err := loadUser(path)
	if err != nil {
		return err
	}
	quoted, _ := json.Marshal(id)
	if err := doc.Root.Patch(fmt.Appendf(nil, `[{"op":"add","path":"/model","value":%s}]`, quoted)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return store.WriteFile(path, doc.Root.Pack())
}
