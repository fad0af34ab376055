package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"polycode/internal/app"
	"polycode/internal/dotenv"
	"polycode/internal/server/inject"
	"polycode/internal/server/private"
	"polycode/internal/server/state"
	"polycode/mcpconfig"
)

const emptyConfig = "{\n  \"mcpServers\": {}\n}\n"

func (s *Server) strict(ctx context.Context, config []byte) mcpconfig.Report {
	return mcpconfig.Check(ctx, config, s.app.MCPOptions(mcpconfig.Strict))
}

func (s *Server) validateMCP(x *exchange) error {
	config, err := x.body()
	if err != nil {
		return err
	}
	return x.reply(s.strict(x.Context(), config))
}

// readMCP returns the file as written, with nothing expanded or added, so that
// it can be saved again.
func (s *Server) readMCP(x *exchange) error {
	if err := s.project.reload(x.Context()); err != nil {
		return storeDown(err)
	}
	config := s.app.Project().Content(inject.MCP)
	if config == nil {
		if _, err := os.Lstat(filepath.Join(s.project.files.Root(), inject.MCP)); err == nil {
			return refuse(http.StatusConflict, "The project's .mcp.json cannot be read: it is locked, too large, a folder or a link out of the project. Move it away.")
		}
		config = []byte(emptyConfig)
	}
	return x.reply(struct {
		Config   string              `json:"config"`
		Findings []mcpconfig.Finding `json:"findings"`
		Servers  []app.MCPServer     `json:"servers"`
	}{string(config), s.strict(x.Context(), config).Findings, orEmpty(s.app.MCPServers(x.Context()))})
}

func (s *Server) injectFiles(x *exchange) error {
	files, err := s.readBatch(x)
	entry := state.Entry{Type: "config", Decision: "allowed", Files: files.Names()}
	if err != nil {
		entry.Reason = "invalid"
		s.auditRefusal(x, entry)
		return err
	}
	if err := s.audit(x, entry); err != nil {
		return err
	}
	if err := s.project.files.Write(x.Context(), files); err != nil {
		entry.Reason = "failed"
		s.auditRefusal(x, entry)
		if errors.Is(err, inject.ErrCommitted) || errors.Is(err, private.ErrIrregular) {
			return refuse(http.StatusConflict, "Nothing was saved: %v.", err)
		}
		return storeDown(err)
	}
	if err := s.project.reload(x.Context()); err != nil {
		return storeDown(err)
	}
	return x.reply(struct {
		Saved   []string        `json:"saved"`
		Servers []app.MCPServer `json:"servers"`
	}{files.Names(), orEmpty(s.app.MCPServers(x.Context()))})
}

// readBatch returns an error unless every file may be written.
func (s *Server) readBatch(x *exchange) (inject.Batch, error) {
	const shape = `{"files": {".mcp.json": "text", ".env": "text"}}`
	var in struct {
		Files map[string]*string `json:"files"`
	}
	if err := x.decode(&in, shape); err != nil {
		return nil, err
	}
	files := inject.Batch{}
	for name, text := range in.Files {
		if name != inject.MCP && name != inject.Env {
			return nil, refuse(http.StatusBadRequest, "Only .mcp.json and .env can be injected, not %.100q.", name)
		}
		if text == nil {
			return nil, refuse(http.StatusBadRequest, "The content of %s must be a string.", name)
		}
		files[name] = *text
	}
	if len(files) == 0 {
		return nil, refuse(http.StatusBadRequest, "The body must be %s, with one file or both.", shape)
	}
	if text, has := files[inject.MCP]; has {
		if report := s.strict(x.Context(), []byte(text)); !report.OK {
			return files, refuse(http.StatusBadRequest, "Invalid .mcp.json: %s", summarize(report.Findings))
		}
	}
	if _, err := dotenv.Parse([]byte(files[inject.Env])); err != nil {
		return files, refuse(http.StatusBadRequest, "Invalid .env: %v", err)
	}
	return files, nil
}

// summarize lists the first errors, one to a line.
func summarize(findings []mcpconfig.Finding) string {
	const most = 10
	var lines []string
	for _, f := range findings {
		if f.Severity != mcpconfig.Error {
			continue
		}
		if f.Server != "" {
			f.Message = fmt.Sprintf("Server '%.64s': %s", f.Server, f.Message)
		}
		lines = append(lines, fmt.Sprintf("%s (line %d, column %d, rule %s)", f.Message, f.Line, f.Column, f.Rule))
	}
	if len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more, which POST /mcp/validate lists", len(lines)-most))
	}
	return strings.Join(lines, "\n")
}
