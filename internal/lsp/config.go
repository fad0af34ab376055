// Package lsp runs language servers in sandboxes, and asks them about a project's code.
package lsp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"polycode/internal/jsonc"
)

// The files that name servers. The project's wins.
const (
	UserFile    = "lsp.json" // in the config folder
	ProjectFile = ".polycode/lsp.json"
)

// Server is an entry of lsp.json.
type Server struct {
	Command               string                     `json:"command"`
	Args                  []string                   `json:"args"`
	Extensions            []string                   `json:"extensions"`
	LanguageID            string                     `json:"languageId"`
	Env                   map[string]string          `json:"env"`
	InitializationOptions json.RawMessage            `json:"initializationOptions"`
	Settings              map[string]json.RawMessage `json:"settings"`
	Disabled              bool                       `json:"disabled"`

	Name string `json:"-"`
	// Optional means that no file names the server, so that it need not be installed.
	Optional bool `json:"-"`
}

// Known returns the servers that need no configuration.
func Known() []Server {
	known := func(name, line, extensions, options string) Server {
		argv := strings.Fields(line)
		return Server{Name: name, Optional: true, Command: argv[0], Args: argv[1:], Extensions: strings.Fields(extensions), InitializationOptions: json.RawMessage(options)}
	}
	rust := known("rust-analyzer", "rust-analyzer", ".rs", `{}`)
	rust.Env = map[string]string{"CARGO_TARGET_DIR": "/tmp/target"} // the project is read-only
	return []Server{
		// With no delay gopls reports on all packages at once, not in two rounds.
		known("gopls", "gopls", ".go", `{"diagnosticsDelay":"0s","linksInHover":false}`),
		// The syntax server would answer, wrongly, while the project loads.
		known("typescript-language-server", "typescript-language-server --stdio", ".ts .tsx .mts .cts .js .jsx .mjs .cjs",
			`{"disableAutomaticTypingAcquisition":true,"tsserver":{"useSyntaxServer":"never"}}`),
		known("pyright", "pyright-langserver --stdio", ".py .pyi", `{}`),
		rust,
		known("clangd", "clangd", ".c .h .cc .cpp .cxx .hh .hpp", `{}`),
	}
}

// Parse reads an lsp.json. An entry with the name of a known server changes only what it sets.
func Parse(name string, data []byte) ([]Server, error) {
	var file struct {
		Servers map[string]Server `json:"servers"`
	}
	doc, err := jsonc.Decode(name, data, &file)
	if err != nil {
		return nil, err
	}
	var servers []Server
	known := Known()
	for _, key := range slices.Sorted(maps.Keys(file.Servers)) {
		s := file.Servers[key]
		s.Name = key
		if i := slices.IndexFunc(known, func(k Server) bool { return k.Name == key }); i >= 0 {
			s.inherit(known[i])
		}
		if err := s.check(); err != nil {
			return nil, doc.At("/servers/"+strings.NewReplacer("~", "~0", "/", "~1").Replace(key), err)
		}
		servers = append(servers, s)
	}
	return servers, nil
}

func (s *Server) inherit(known Server) {
	s.Command = cmp.Or(s.Command, known.Command)
	if s.Args == nil {
		s.Args = known.Args
	}
	if s.Extensions == nil {
		s.Extensions = known.Extensions
	}
	if s.Env == nil {
		s.Env = known.Env
	}
	if s.InitializationOptions == nil {
		s.InitializationOptions = known.InitializationOptions
	}
}

func (s Server) check() error {
	switch {
	case s.Disabled:
	case s.Command == "":
		return errors.New(`the server needs a "command"`)
	case len(s.Extensions) == 0 || slices.ContainsFunc(s.Extensions, func(e string) bool { return e == "" || path.Ext(e) != e }):
		return errors.New(`the server needs "extensions", as in [".rb"]`)
	}
	return nil
}

// Merge lists the servers in use. Earlier lists come first, and replace later entries of the same name.
func Merge(lists ...[]Server) (servers []Server) {
	seen := map[string]bool{}
	for _, s := range slices.Concat(lists...) {
		if !seen[s.Name] && !s.Disabled {
			servers = append(servers, s)
		}
		seen[s.Name] = true
	}
	return servers
}

// Describe says what would run, for a person to approve.
func (s Server) Describe() string {
	if s.Disabled {
		return "turns off the language server " + s.Name
	}
	text := fmt.Sprintf("runs for %s files: %q", strings.Join(s.Extensions, " "), append([]string{s.Command}, s.Args...))
	if len(s.Env) > 0 {
		text += fmt.Sprintf(" with %q", s.environment())
	}
	// Options can name further programs.
	if options, _ := json.Marshal(s.InitializationOptions); s.InitializationOptions != nil {
		text += ", options " + string(options)
	}
	if settings, _ := json.Marshal(s.Settings); s.Settings != nil {
		text += ", settings " + string(settings)
	}
	return text
}

func (s Server) environment() (env []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		env = append(env, name+"="+s.Env[name])
	}
	return env
}

func (s Server) handles(rel string) bool {
	return slices.ContainsFunc(s.Extensions, func(e string) bool { return strings.EqualFold(e, path.Ext(rel)) })
}

func (s Server) onPath() bool {
	return slices.ContainsFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool {
		info, err := os.Stat(filepath.Join(dir, s.Command))
		return err == nil && filepath.IsAbs(dir) && !info.IsDir()
	})
}

func (s Server) language(rel string) string {
	extension := strings.ToLower(path.Ext(rel))
	return cmp.Or(s.LanguageID, map[string]string{
		".ts": "typescript", ".mts": "typescript", ".cts": "typescript", ".tsx": "typescriptreact",
		".js": "javascript", ".mjs": "javascript", ".cjs": "javascript", ".jsx": "javascriptreact",
		".py": "python", ".pyi": "python", ".rs": "rust", ".rb": "ruby", ".cs": "csharp", ".kt": "kotlin", ".sh": "shellscript",
		".h": "c", ".cc": "cpp", ".cxx": "cpp", ".hh": "cpp", ".hpp": "cpp",
	}[extension], strings.TrimPrefix(extension, "."))
}

// setting returns the part of Settings that a dotted section names.
func (s Server) setting(section string) json.RawMessage {
	value, _ := json.Marshal(s.Settings) // it was parsed from JSON
	for key := range strings.FieldsFuncSeq(section, func(r rune) bool { return r == '.' }) {
		var object map[string]json.RawMessage
		_ = json.Unmarshal(value, &object) // anything else has no such key
		value = object[key]
	}
	return value
}
