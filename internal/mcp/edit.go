package mcp

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"polycode/internal/sandbox/plan"
	"polycode/internal/store"
	"polycode/mcpconfig"
)

// Add writes a server into one of the three files, and keeps the rest of the
// file as it is. A literal secret in env or headers goes to the key store, and
// the variables that stand for them are returned.
func (m *Manager) Add(ctx context.Context, source string, s mcpconfig.Server) (stored []string, err error) {
	secrets := m.extractSecrets(ctx, &s)
	if faults := m.faultsOf(ctx, s); len(faults) > 0 {
		return nil, errors.New(strings.Join(faults, "\n"))
	}
	stored = slices.Sorted(maps.Keys(secrets))
	return stored, m.edit(ctx, source, func(servers *hujson.Object, indent string) error {
		if slices.ContainsFunc(servers.Members, named(s.Name)) {
			return fmt.Errorf("%s already has a server named %q; remove it first", source, s.Name)
		}
		for name, value := range secrets {
			if _, err := m.Keys.Set(ctx, SecretKey(name), value); err != nil {
				return err
			}
		}
		var text bytes.Buffer
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent(indent, "  ")
		_ = encoder.Encode(s) // strings alone
		entry, err := hujson.Parse(append([]byte(" "), bytes.TrimSpace(text.Bytes())...))
		// A comment after the last server stays on its line.
		before := append(bytes.TrimRight(servers.AfterExtra, " \t\r\n"), "\n"+indent...)
		servers.AfterExtra = hujson.Extra("\n" + strings.TrimPrefix(indent, "  "))
		servers.Members = append(servers.Members, hujson.ObjectMember{Name: hujson.Value{BeforeExtra: before, Value: hujson.String(s.Name)}, Value: entry})
		return err
	})
}

// Remove takes a server out of its file, with its grants and pins.
func (m *Manager) Remove(ctx context.Context, s *Server) error {
	err := m.edit(ctx, s.Source, func(servers *hujson.Object, _ string) error {
		if !slices.ContainsFunc(servers.Members, named(s.Name)) {
			return fmt.Errorf("%s lists its servers in more than one place; remove this one by hand", s.Source)
		}
		for i, member := range slices.Backward(servers.Members) {
			if !named(s.Name)(member) {
				continue
			}
			// The comments before it stay, since one may end the line above.
			next := &servers.AfterExtra
			if servers.Members = slices.Delete(servers.Members, i, i+1); i < len(servers.Members) {
				next = &servers.Members[i].Name.BeforeExtra
			}
			if comments := bytes.TrimRight(member.Name.BeforeExtra, " \t\n"); len(comments) > 0 {
				*next = slices.Concat(comments, []byte("\n"), bytes.TrimPrefix(*next, []byte("\n")))
			}
		}
		return nil
	})
	if err == nil && !s.untrusted {
		_ = os.Remove(m.projectRecord(s).Path) // there may be none
		if s.own {
			_ = os.Remove(recordIn(m.Dirs.State, s).Path)
		}
	}
	return err
}

func named(name string) func(hujson.ObjectMember) bool {
	return func(m hujson.ObjectMember) bool { return m.Name.Value.(hujson.Literal).String() == name }
}

func (m *Manager) findingsOf(ctx context.Context, s mcpconfig.Server) []mcpconfig.Finding {
	content, _ := json.Marshal(map[string]map[string]mcpconfig.Server{"mcpServers": {s.Name: s}})
	servers, _ := m.parse(ctx, "", content)
	if len(servers) == 0 {
		return []mcpconfig.Finding{{Rule: mcpconfig.RuleLimit, Message: "the entry is too large"}}
	}
	return servers[0].errors
}

// faultsOf lists the errors that neither a grant nor an install could lift.
func (m *Manager) faultsOf(ctx context.Context, s mcpconfig.Server) (faults []string) {
	u, err := url.Parse(s.URL)
	for _, f := range m.findingsOf(ctx, s) {
		if !loopbackRule(f) || err != nil || !isLoopback(u) {
			faults = append(faults, f.Message+" ["+f.Rule+"]")
		}
	}
	return faults
}

// extractSecrets replaces literal secrets with references, and returns them by variable.
func (m *Manager) extractSecrets(ctx context.Context, s *mcpconfig.Server) map[string]string {
	secrets := map[string]string{}
	prefix := strings.TrimPrefix((&Server{Server: *s, Label: s.Name}).prefix(), "mcp__")
	extract := func(key, value string, alone mcpconfig.Server) string {
		alone.Name = "s"
		if strings.Contains(value, "${") || !slices.ContainsFunc(m.findingsOf(ctx, alone), func(f mcpconfig.Finding) bool { return f.Rule == mcpconfig.RuleLiteralSecret }) {
			return value
		}
		base := strings.ToUpper(strings.NewReplacer("-", "_", ".", "_").Replace("MCP_" + prefix + "_" + key))
		for n := 1; ; n++ { // another server's secret is never replaced
			name := strings.TrimSuffix(fmt.Sprint(base, "_", n), "_1")
			if held, _ := m.Keys.Get(ctx, SecretKey(name)); (held.Value == "" || held.Value == value) && secrets[name] == "" {
				secrets[name] = value
				return "${" + name + "}"
			}
		}
	}
	s.Env, s.Headers = maps.Clone(s.Env), maps.Clone(s.Headers)
	for key, value := range s.Env {
		s.Env[key] = extract(key, value, mcpconfig.Server{Command: "s", Env: map[string]string{key: value}})
	}
	for key, value := range s.Headers {
		s.Headers[key] = extract(key, value, mcpconfig.Server{URL: s.URL, Headers: map[string]string{key: value}})
	}
	return secrets
}

// edit changes the object that holds a file's servers.
func (m *Manager) edit(ctx context.Context, source string, change func(servers *hujson.Object, indent string) error) error {
	content := m.Project().Content(source)
	if source == m.UserPath() {
		var err error
		if content, err = ReadConfig(source); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	} else if _, err := os.Lstat(filepath.Join(m.Root, source)); err == nil && content == nil {
		return fmt.Errorf("%s cannot be read; repair it or move it away", source)
	}
	found, problem := m.parse(ctx, source, content)
	if problem != "" {
		return errors.New(problem)
	}
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // parse has read it so
	crlf := bytes.Contains(content, []byte("\r\n"))
	content = append(bytes.TrimRight(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n")), " \t\n"), '\n')
	root, err := hujson.Parse(content)
	if err != nil { // there is nothing but comments
		root, _ = hujson.Parse(append(bytes.TrimLeft(content, "\n"), "{\n}\n"...))
	}
	if err := change(serversIn(&root, len(found) > 0)); err != nil {
		return err
	}
	if content = root.Pack(); crlf {
		content = bytes.ReplaceAll(content, []byte("\n"), []byte("\r\n"))
	}
	return m.write(source, content)
}

// serversIn finds the object of servers, or makes one, and gives the indentation of its members.
func serversIn(root *hujson.Value, hasServers bool) (*hujson.Object, string) {
	for _, pointer := range []string{"/mcpServers", "/servers", "/mcp/servers"} {
		if v := root.Find(pointer); v != nil {
			if v.Value.Kind() == 'n' {
				v.Value = new(hujson.Object)
			}
			if servers, ok := v.Value.(*hujson.Object); ok {
				return servers, strings.Repeat("  ", 1+strings.Count(pointer, "/"))
			}
		}
	}
	top, servers := root.Value.(*hujson.Object), new(hujson.Object)
	if hasServers {
		return top, "  "
	}
	top.Members = append(top.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: hujson.Extra("\n  "), Value: hujson.String("mcpServers")},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: servers},
	})
	return servers, "    "
}

func (m *Manager) write(source string, content []byte) error {
	if source == m.UserPath() {
		real, _ := plan.Trace(source) // it may be a link into the user's dotfiles
		return store.WriteFile(real, content)
	}
	root, err := os.OpenRoot(m.Root)
	if err != nil {
		return err
	}
	defer root.Close()
	temporary := source + "." + rand.Text()
	defer root.Remove(temporary) //nolint:errcheck // gone once renamed
	if err := errors.Join(root.MkdirAll(path.Dir(source), 0o755), root.WriteFile(temporary, content, 0o644)); err != nil {
		return err
	}
	if err := root.Rename(temporary, source); err != nil {
		return err
	}
	return m.Reload()
}
