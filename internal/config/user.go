package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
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
	quoted, _ := json.Marshal(id)
	return addToUser(dir, func(Config, *jsonc.Doc) (string, string) { return "/model", string(quoted) })
}

// SaveAddress likewise sets a provider's "baseURL".
func SaveAddress(dir, id, address string) error {
	name, _ := json.Marshal(id)
	url, _ := json.Marshal(address)
	entry := fmt.Sprintf(`{"id": %s, "baseURL": %s}`, name, url)
	return addToUser(dir, func(c Config, doc *jsonc.Doc) (string, string) {
		if i := slices.IndexFunc(c.Providers.Custom, func(p CustomProvider) bool { return p.ID == id }); i >= 0 {
			return fmt.Sprintf("/providers/custom/%d/baseURL", i), string(url)
		}
		if list := doc.Root.Find("/providers/custom"); list != nil && list.Value.Kind() == '[' {
			return "/providers/custom/-", entry
		}
		if providers := doc.Root.Find("/providers"); providers != nil && providers.Value.Kind() == '{' {
			return "/providers/custom", "[" + entry + "]"
		}
		return "/providers", `{"custom": [` + entry + "]}"
	})
}

// addToUser puts a JSON value at a JSON pointer, both of which choose returns.
func addToUser(dir string, choose func(Config, *jsonc.Doc) (pointer, value string)) error {
	path := filepath.Join(dir, UserFile)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	c, doc, err := loadUser(path)
	if err != nil {
		return err
	}
	pointer, value := choose(c, doc)
	if err := doc.Root.Patch(fmt.Appendf(nil, `[{"op":"add","path":%q,"value":%s}]`, pointer, value)); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return store.WriteFile(path, doc.Root.Pack())
}
