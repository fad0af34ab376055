package mcp

import (
	"encoding/json"

	"polycode/redact"
)

// editorSource is the Source of the servers that an editor passes.
const editorSource = "the editor"

// EditorServer is a stdio server that an editor passes with a session.
type EditorServer struct {
	Command string            `json:"command"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

// UseEditor adds servers, by name; call it before any other method. A
// repository's editor settings may have named them, so each needs a person's yes.
//
// An editor gives secrets as literals, which a file may not hold. They become
// references to values in memory, named so that a new value is a new entry.
func (m *Manager) UseEditor(servers map[string]EditorServer) {
	m.editorValues = map[string]string{}
	for _, s := range servers {
		for name, value := range s.Env {
			if value != "" && (redact.SecretName(name) || redact.SecretValue(value) || m.Redactor.String(value) != value) {
				variable := "EDITOR_SECRET_" + digest([]byte(value))[:16]
				m.editorValues[variable], s.Env[name] = value, "${"+variable+"}"
			}
		}
	}
	m.editorConfig, _ = json.Marshal(map[string]map[string]EditorServer{"mcpServers": servers}) // strings alone
}

func (s *Server) fromEditor() bool { return s.Source == editorSource }
