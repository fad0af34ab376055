package plan

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"polycode/internal/gitrepo"
	"polycode/internal/workspace"
	"polycode/redact"
)

// installs are the folders, from home, where version managers keep programs.
func installs() []string {
	return strings.Fields(`.rustup .pyenv .nvm .volta .fnm .nodenv .rbenv .rvm .goenv .gvm .jenv .jdks .asdf .sdkman
		.bun/bin .deno/bin .ghcup .opam .dotnet/tools .nix-profile .cargo/bin go/bin .local/bin .local/lib .local/pipx
		.local/share/pipx .local/share/mise/installs .local/share/mise/shims .local/share/fnm .local/share/uv/python
		.local/share/uv/tools .local/share/pypoetry .local/share/gem/ruby .tool-versions`)
}

// locators are the variables that name an installation or a file of certificates.
func locators() []string {
	return strings.Fields(`GOROOT RUSTUP_HOME PYENV_ROOT NVM_DIR VOLTA_HOME ASDF_DATA_DIR JAVA_HOME MAVEN_HOME GRADLE_HOME
		ANDROID_HOME DOTNET_ROOT CONDA_PREFIX VIRTUAL_ENV SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE
		CURL_CA_BUNDLE GIT_SSL_CAINFO PIP_CERT`)
}

// folder returns the absolute path that a variable holds, or else the default.
func folder(variable string, otherwise ...string) string {
	if list := filepath.SplitList(os.Getenv(variable)); len(list) > 0 && filepath.IsAbs(list[0]) {
		return filepath.Clean(list[0])
	}
	return filepath.Join(otherwise...)
}

func (p *Planner) addToolchains(l layout) {
	var paths []string
	for _, rel := range installs() {
		paths = append(paths, filepath.Join(p.Home, rel))
	}
	for _, name := range locators() {
		paths = append(paths, os.Getenv(name))
	}
	listed := map[string]bool{}
	for _, dir := range append(filepath.SplitList(os.Getenv("PATH")), "/etc/alternatives") {
		if windows, _ := filepath.Match("/mnt/?/", dir[:min(len(dir), 7)]); windows || !filepath.IsAbs(dir) {
			continue
		}
		paths = append(paths, dir, installOf(dir))
		if real, _ := Trace(dir); !listed[real] && !Within(p.root, real) && !p.tooWide(real) {
			listed[real] = true
			paths = append(paths, linkedPrograms(real)...)
		}
	}
	paths = append(paths, filepath.SplitList(os.Getenv("LD_LIBRARY_PATH"))...)
	paths = append(paths, p.git.user.hooks)
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if !filepath.IsAbs(path) || !exists(path) {
			continue
		}
		// A link in the project leads wherever a command has pointed it.
		real, links := Trace(path)
		if p.tooWide(real) || slices.ContainsFunc(links, func(link string) bool { return Within(p.root, link) }) {
			continue
		}
		if l.show(path, ReadOnly); !withinAny(systemFolders(), real) {
			p.addCredentials(real)
		}
	}
	p.addCredentials(folder("CARGO_HOME", p.Home, ".cargo"))
	p.addToolSettings(l)
}

// tooWide reports a folder that holds much more than programs.
func (p *Planner) tooWide(dir string) bool {
	return Within(dir, p.Home) || Within(dir, p.root) || slices.Contains([]string{"/tmp", "/var", "/var/tmp", "/run", "/home", "/mnt", "/opt", "/srv"}, dir) ||
		slices.ContainsFunc([]string{".local", ".local/share", ".config", "Documents", "Desktop", "Downloads"}, func(rel string) bool { return dir == filepath.Join(p.Home, rel) })
}

// installOf returns the installation that a folder on PATH is part of, or "".
func installOf(dir string) string {
	prefix := filepath.Dir(dir)
	has := func(name string) bool { return exists(filepath.Join(prefix, name)) }
	switch name := filepath.Base(dir); {
	case name == "shims" && (has("versions") || has("installs")):
		return prefix
	case (name == "bin" || name == "condabin") && (has("lib") || has("libexec")) && !has(".git"):
		return prefix
	}
	return ""
}

// linkedPrograms lists what the links in a folder of programs need, where they
// lead out of the system's folders.
func linkedPrograms(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	system := systemFolders()
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink == 0 || strings.HasSuffix(entry.Name(), ".gz") { // most alternatives are manual pages
			continue
		}
		target, _ := os.Readlink(filepath.Join(dir, entry.Name()))
		if target = Expand(target, dir); filepath.Dir(target) == dir || withinAny(system, target) {
			continue
		}
		program, _ := Trace(target)
		if info, err := os.Stat(program); err != nil || !info.Mode().IsRegular() || info.Mode()&0o111 == 0 {
			continue
		}
		paths = append(paths, target, installOf(filepath.Dir(program)))
		if Within("/opt", program) {
			paths = append(paths, filepath.Dir(program))
		}
	}
	return paths
}

// addCredentials hides the files at the top of a visible folder in which tools keep tokens.
func (p *Planner) addCredentials(dir string) {
	names := []string{"credentials", "credentials.toml", ".envrc", ".npmrc", ".netrc", ".pypirc", ".condarc", ".git-credentials"}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch name := entry.Name(); {
		case name == "etc":
			p.secrets = append(p.secrets, filepath.Join(path, "npmrc"))
		case name == ".git":
			p.secrets = append(p.secrets, filepath.Join(path, "config"))
		case slices.Contains(names, name) || workspace.Protected(name) && !exists(filepath.Join(path, "pyvenv.cfg")):
			real, _ := Trace(path)
			p.secrets = append(p.secrets, real)
		}
	}
}

// addToolSettings shows the files that choose mirrors and versions, without
// the lines that hold credentials.
func (p *Planner) addToolSettings(l layout) {
	config := folder("XDG_CONFIG_HOME", p.Home, ".config")
	for _, path := range []string{
		filepath.Join(config, "go/env"), filepath.Join(config, "pip/pip.conf"), filepath.Join(config, "uv/uv.toml"),
		filepath.Join(p.Home, ".npmrc"), filepath.Join(folder("CARGO_HOME", p.Home, ".cargo"), "config.toml"),
		filepath.Join(config, "mise/config.toml"),
	} {
		text, err := gitrepo.ReadSmall(path)
		if err != nil {
			continue
		}
		var kept []byte
		section := ""
		for line := range strings.Lines(string(text)) {
			name, value, _ := strings.Cut(line, "=")
			if strings.HasPrefix(line, "[") {
				section = line
			}
			comment := strings.HasPrefix(line, "#") || strings.HasPrefix(line, ";")
			if !comment && !strings.HasPrefix(section, "[env") && !namesSecret(name) && !redact.SecretValue(strings.TrimSpace(value)) {
				kept = append(kept, withoutLogin(line)...)
			}
		}
		l.replace(path, kept)
	}
	maven := filepath.Join(p.Home, ".m2/settings.xml")
	if text, err := gitrepo.ReadSmall(maven); err == nil {
		l.replace(maven, mavenSettings(text))
	}
}

// replace shows a file with other content, even in place of a link.
func (l layout) replace(path string, content []byte) {
	dir, _ := Trace(filepath.Dir(path))
	path = filepath.Join(dir, filepath.Base(path))
	l[path] = Rule{Path: path, Access: Replaced, Content: content}
}

// mavenSettings keeps what says where packages come from. Maven takes a package
// from its cache only if it still knows the repository that it came from.
func mavenSettings(text []byte) []byte {
	type source struct {
		ID       string `xml:"id"`
		URL      string `xml:"url"`
		MirrorOf string `xml:"mirrorOf,omitempty"`
	}
	var settings struct {
		XMLName  struct{} `xml:"settings"`
		Mirrors  []source `xml:"mirrors>mirror"`
		Profiles []struct {
			ID           string   `xml:"id"`
			Active       bool     `xml:"activation>activeByDefault"`
			Repositories []source `xml:"repositories>repository"`
			Plugins      []source `xml:"pluginRepositories>pluginRepository"`
		} `xml:"profiles>profile"`
		Active []string `xml:"activeProfiles>activeProfile"`
	}
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // what is kept is ASCII
	_ = decoder.Decode(&settings)                                                            // keeps what came before a flaw
	kept, _ := xml.Marshal(settings)
	return []byte(withoutLogin(string(kept)))
}

// addCaches gives the project its own caches. Downloaded packages start as the
// host's. Build outputs, which hold other projects' code, do so only if
// sandbox.read names them.
func (p *Planner) addCaches(l layout, read, write []string) {
	general := folder("XDG_CACHE_HOME", p.Home, ".cache")
	if runtime.GOOS == "darwin" && p.options.Host {
		general = filepath.Join(p.Home, "Library/Caches")
	}
	cargo, gradle := folder("CARGO_HOME", p.Home, ".cargo"), folder("GRADLE_USER_HOME", p.Home, ".gradle")
	gopath := folder("GOPATH", cmp.Or(p.goSetting("GOPATH"), filepath.Join(p.Home, "go")))
	for _, c := range []struct {
		name, path string
		packages   bool
	}{
		{"cache", general, false},
		{"go-build", folder("GOCACHE", cmp.Or(p.goSetting("GOCACHE"), filepath.Join(general, "go-build"))), false},
		{"go-mod", folder("GOMODCACHE", cmp.Or(p.goSetting("GOMODCACHE"), filepath.Join(gopath, "pkg/mod"))), true},
		{"npm", filepath.Join(folder("npm_config_cache", p.Home, ".npm"), "_cacache"), true},
		{"npx", filepath.Join(folder("npm_config_cache", p.Home, ".npm"), "_npx"), false},
		{"pnpm", filepath.Join(folder("XDG_DATA_HOME", p.Home, ".local/share"), "pnpm/store"), true},
		{"yarn", filepath.Join(p.Home, ".yarn/berry/cache"), true},
		{"corepack", filepath.Join(general, "node/corepack"), true},
		{"playwright", filepath.Join(general, "ms-playwright"), true},
		{"pip", folder("PIP_CACHE_DIR", general, "pip"), true},
		{"uv", folder("UV_CACHE_DIR", general, "uv"), true},
		{"cargo-registry", filepath.Join(cargo, "registry"), true},
		{"cargo-git", filepath.Join(cargo, "git"), true},
		{"maven", filepath.Join(p.Home, ".m2/repository"), true},
		{"maven-wrapper", filepath.Join(p.Home, ".m2/wrapper"), true},
		{"gradle", filepath.Join(gradle, "caches/modules-2"), true},
		{"gradle-wrapper", filepath.Join(gradle, "wrapper"), true},
	} {
		real, _ := Trace(c.path)
		seeded := (c.packages || withinAny(read, real)) && exists(real)
		covered := c.name != "cache" && Within(general, c.path) && !seeded
		if !covered && !withinAny(write, real) && !p.tooWide(real) {
			l.add(Rule{Path: c.path, Access: Cache, Dir: true, Name: c.name, Seeded: seeded})
		}
	}
}

// goSetting returns a path that was set with go env -w.
func (p *Planner) goSetting(name string) string {
	text, _ := gitrepo.ReadSmall(filepath.Join(folder("XDG_CONFIG_HOME", p.Home, ".config"), "go/env"))
	for line := range strings.Lines(string(text)) {
		if value, ok := strings.CutPrefix(strings.TrimSpace(line), name+"="); ok && filepath.IsAbs(value) {
			return filepath.SplitList(value)[0]
		}
	}
	return ""
}
