// Package dirs says where poly keeps its files. It creates none of them.
package dirs

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"runtime"
)

// Dirs holds absolute paths.
type Dirs struct {
	Config string // what the user writes, and credentials
	State  string // conversations, trust, checkpoints
	Cache  string // what can be made again
}

// Find reads the folders from the environment.
func Find() (Dirs, error) {
	config, errConfig := base("XDG_CONFIG_HOME", "APPDATA", ".config")
	if own := os.Getenv("POLYCODE_CONFIG_DIR"); own != "" {
		config, errConfig = filepath.Abs(own)
	}
	state, errState := base("XDG_STATE_HOME", "LOCALAPPDATA", ".local/state")
	if errConfig != nil || errState != nil {
		return Dirs{}, errors.New("there is no home folder; set HOME to an absolute path, or both POLYCODE_CONFIG_DIR and XDG_STATE_HOME")
	}
	cache, err := base("XDG_CACHE_HOME", "LOCALAPPDATA", ".cache")
	if err != nil || cache == state {
		cache = filepath.Join(state, "cache")
	}
	return Dirs{Config: config, State: state, Cache: cache}, nil
}

func base(xdg, windows, underHome string) (string, error) {
	dir := os.Getenv(xdg)
	if dir == "" && runtime.GOOS == "windows" {
		dir = os.Getenv(windows)
	}
	if !filepath.IsAbs(dir) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		if dir = filepath.Join(home, underHome); !filepath.IsAbs(dir) {
			return "", errors.New("the home folder is relative") // it could lie in the project
		}
	}
	return filepath.Join(dir, "polycode"), nil
}

// ProjectState is the state folder of the project whose real path is root.
func (d Dirs) ProjectState(root string) string {
	return filepath.Join(d.State, "projects", projectKey(root))
}

// ProjectCache is the cache folder of the project whose real path is root.
func (d Dirs) ProjectCache(root string) string {
	return filepath.Join(d.Cache, "projects", projectKey(root))
}

func projectKey(root string) string {
	sum := sha256.Sum256([]byte(root))
	return hex.EncodeToString(sum[:16])
}
