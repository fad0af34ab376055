package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"polycode/internal/fileurl"
	"polycode/internal/sandbox"
	"polycode/internal/sandbox/plan"
	"polycode/internal/tool"
	"polycode/internal/tree"
)

const startLimit = time.Minute

// process is one run of a server. Only the holder of its client's turn uses
// the fields, bar conn, reports and tsserver.
type process struct {
	*conn
	*Project
	server  Server
	running sync.WaitGroup
	reports reports

	tsserver  atomic.Bool // it passes requests on to TypeScript's own server
	documents []*document
	cursor    tree.Cursor
	stamps    map[string]stamp
}

// start returns a server that is ready for requests, and lives until life ends.
func start(ctx, life context.Context, project *Project, server Server) (*process, error) {
	p := &process{conn: newConn(life), Project: project, server: server}
	p.reports.arrived = make(chan struct{}, 1)
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("it was not ready after %v", startLimit))
	defer cancel()
	if _, err := p.changedFiles(ctx); err != nil {
		p.stop()
		return nil, err
	}
	input, toServer := io.Pipe()
	fromServer, output := io.Pipe()
	context.AfterFunc(p.life, func() {
		input.Close()
		fromServer.Close()
	})
	p.running.Go(func() { p.write(toServer) })
	p.running.Go(func() { p.end(p.read(fromServer, p.handle)) })
	p.running.Go(func() { p.end(p.run(input, output)) })
	root := fileurl.From(p.Workspace.Root())
	result, err := call[initializeResult](ctx, p.conn, "initialize", initializeParams{
		RootURI: root, Folders: []folder{{root, filepath.Base(p.Workspace.Root())}},
		Capabilities: json.RawMessage(capabilities), Options: server.InitializationOptions,
	})
	if err != nil {
		p.stop()
		return nil, err
	}
	p.tsserver.Store(slices.Contains(result.Capabilities.ExecuteCommandProvider.Commands, tsserverRequest))
	p.notify("initialized", struct{}{})
	if server.Settings != nil {
		p.notify("workspace/didChangeConfiguration", map[string]json.RawMessage{"settings": server.setting("")})
	}
	return p, nil
}

// run returns why the server ended.
func (p *process) run(input io.Reader, output io.Writer) error {
	box, err := p.Sandbox()
	if err != nil {
		return err
	}
	defer box.Close()
	program, root := p.server.Command, p.Workspace.Root()
	if strings.Contains(program, "/") {
		program = plan.Expand(program, root)
	}
	// Redacted before it is cut, which could leave half of a secret.
	log := tool.Excerpt{Limit: 1 << 10}
	redacted := p.Redactor.Writer(&log)
	exit, err := sandbox.Run(p.life, box, sandbox.Command{
		Argv: append([]string{program}, p.server.Args...), Dir: root, Env: p.server.environment(), Stdin: input, Stdout: output, Stderr: redacted,
	})
	if err = errors.Join(err, redacted.Close()); err != nil {
		return err
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("it exited with code %d\n%s", exit.Code, log.String())))
}

func (p *process) stop() {
	p.end(errors.New("it was stopped"))
	p.running.Wait()
}

func (p *process) handle(method string, params json.RawMessage) json.RawMessage {
	switch method {
	case "textDocument/publishDiagnostics":
		var report struct {
			URI         string
			Version     int
			Diagnostics []diagnostic
		}
		if json.Unmarshal(params, &report) == nil {
			p.record(report.URI, report.Version, report.Diagnostics)
		}
	case "workspace/configuration":
		var request struct{ Items []struct{ Section string } }
		if json.Unmarshal(params, &request) == nil && len(request.Items) <= 100 {
			values := make([]json.RawMessage, len(request.Items))
			for i, item := range request.Items {
				values[i] = p.server.setting(item.Section)
			}
			answer, _ := json.Marshal(values)
			return answer
		}
	case "client/registerCapability", "client/unregisterCapability", "window/workDoneProgress/create", "window/showMessageRequest":
		return json.RawMessage("null")
	}
	return nil
}
