package mcp

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"polycode/mcpconfig"
)

var errNotInRegistry = errors.New("only a registry's package can be installed, not a path, address or repository; fetch it yourself and run the local copy")

// fetchNPM installs in.Version if that is set, else what the launcher names.
func (in *Installed) fetchNPM(l mcpconfig.Launch, run func(...string) error) error {
	parts := regexp.MustCompile(`^((?:@\w[\w.-]*/)?\w[\w.-]*)(@[\w^~<>=*][\w.^~<>=* |+-]*)?$`).FindStringSubmatch(l.Package)
	if parts == nil || strings.HasSuffix(l.Package, ".tgz") {
		return errNotInRegistry
	}
	spec := l.Package
	if in.Name = parts[1]; in.Version != "" {
		spec = in.Name + "@" + in.Version
	}
	err := run("npm", "install", "--prefix", in.Dir, "--ignore-scripts", "--git=false", "--no-audit", "--no-fund", "--no-update-notifier",
		"--global=false", "--package-lock", "--save-exact", "--loglevel=error", "--", spec)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(filepath.Join(in.Dir, "package-lock.json"))
	if err != nil {
		return err
	}
	var lock struct {
		Packages map[string]struct {
			Version, Integrity string
			Bin                map[string]string
		}
	}
	folder := "node_modules/" + in.Name
	if err := json.Unmarshal(data, &lock); err != nil || lock.Packages[folder].Integrity == "" {
		return fmt.Errorf("npm recorded no hash for %s; npm 7 or later is needed", in.Name)
	}
	in.Version, in.Hash = lock.Packages[folder].Version, lock.Packages[folder].Integrity
	for name, file := range lock.Packages[folder].Bin {
		if filepath.IsLocal(file) {
			in.Programs[name] = path.Join(folder, file)
		}
	}
	return nil
}

// fetchPyPI takes wheels only, since building a source package runs its code.
func (in *Installed) fetchPyPI(l mcpconfig.Launch, run func(...string) error) error {
	parts := regexp.MustCompile(`^(\w[\w.-]*)(\[[\w,.-]+\])?(?:@([\w.!+]+)|([<>=~!][\w.,<>=~!*+ ]+))?$`).FindStringSubmatch(l.Package)
	if parts == nil {
		return errNotInRegistry
	}
	name, extras, at, constraint := parts[1], parts[2], parts[3], parts[4]
	if in.Name = name; in.Version != "" {
		constraint = "==" + in.Version
	} else if at != "" && at != "latest" {
		constraint = "==" + at
	}
	spec, venv := name+extras+constraint, filepath.Join(in.Dir, "venv")
	python := filepath.Join(venv, "bin", "python")
	steps := [][]string{{"uv", "venv", "--quiet", "--no-project", venv}, {"uv", "pip", "install", "--quiet", "--link-mode=copy", "--python", venv, "--only-binary=:all:", spec}}
	if strings.HasPrefix(l.Tool, "pipx") {
		steps = [][]string{{"python3", "-m", "venv", venv}, {python, "-m", "pip", "install", "--quiet", "--no-compile", "--only-binary=:all:", spec}}
	}
	for _, step := range steps {
		if err := run(step...); err != nil {
			return err
		}
	}
	return in.readWheel()
}

// readWheel reads the version, the commands and the files' hashes from the wheel's RECORD.
func (in *Installed) readWheel() error {
	normal := strings.NewReplacer("-", "_", ".", "_")
	records, _ := fs.Glob(os.DirFS(in.Dir), "venv/lib/*/site-packages/*.dist-info/RECORD") // the pattern is valid
	for _, record := range records {
		name, version, _ := strings.Cut(strings.TrimSuffix(path.Base(path.Dir(record)), ".dist-info"), "-")
		if !strings.EqualFold(normal.Replace(name), normal.Replace(in.Name)) {
			continue
		}
		data, err := os.ReadFile(filepath.Join(in.Dir, record))
		var files []string
		for line := range strings.FieldsSeq(string(data)) {
			// The installer writes the commands and part of dist-info, so they differ each time.
			if command, ok := strings.CutPrefix(line, "../../../bin/"); ok {
				command, _, _ = strings.Cut(command, ",")
				in.Programs[command] = "venv/bin/" + path.Base(command)
			} else if !strings.Contains(line, ".dist-info/") {
				files = append(files, line)
			}
		}
		slices.Sort(files)
		in.Version, in.Hash = version, fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(strings.Join(files, "\n"))))
		return err
	}
	return fmt.Errorf("%s is not among the installed packages", in.Name)
}
