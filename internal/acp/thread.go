package acp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	sdk "github.com/coder/acp-go-sdk"

	"polycode/internal/app"
	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/session"
)

// thread is one of the protocol's sessions: a conversation and its project.
type thread struct {
	view
	app           *app.App
	log           session.Log
	life          context.Context
	end           context.CancelFunc
	conversation  atomic.Pointer[app.Conversation]
	remoteServers int

	turn     sync.Mutex
	prepared bool

	modeMu sync.Mutex
	chosen gate.Mode // by the editor
	yolo   bool      // poly was started in it
}

// lentLog outlives a conversation, since trust replaces the first with one under the project's settings.
type lentLog struct{ session.Log }

func (lentLog) Close() error { return nil }

// useServers takes the stdio servers. Initialize offers no other transport.
func (t *thread) useServers(servers []sdk.McpServer) {
	named := map[string]app.EditorMCPServer{}
	for _, s := range servers {
		if s.Stdio == nil {
			t.remoteServers++
			continue
		}
		env := map[string]string{}
		for _, variable := range s.Stdio.Env {
			env[variable.Name] = variable.Value
		}
		named[s.Stdio.Name] = app.EditorMCPServer{Command: s.Stdio.Command, Args: s.Stdio.Args, Env: env}
	}
	if len(named) > 0 {
		t.app.MCP().UseEditor(named)
	}
}

func (t *thread) start() error {
	t.modeMu.Lock()
	defer t.modeMu.Unlock()
	c, err := t.app.Start(app.Front{Emit: t.show, Ask: t.ask, Log: lentLog{t.log}, Mode: t.chosen})
	if err != nil {
		return err
	}
	t.yolo = t.yolo || c.Status().Mode == gate.Yolo
	if first := t.conversation.Swap(c); first != nil {
		return first.Close()
	}
	return nil
}

func (t *thread) close() {
	t.end()
	t.turn.Lock()
	defer t.turn.Unlock()
	if c := t.conversation.Load(); c != nil {
		_ = c.Close()
	}
	_ = t.log.Close() // each record was written when it was made
	t.app.Close()
}

func (t *thread) modes() *sdk.SessionModeState {
	t.modeMu.Lock()
	defer t.modeMu.Unlock()
	mode := func(id gate.Mode, name, description string) sdk.SessionMode {
		return sdk.SessionMode{Id: sdk.SessionModeId(id), Name: name, Description: &description}
	}
	modes := []sdk.SessionMode{
		mode(gate.Plan, "Plan", "Only reads"),
		mode(gate.AskMode, "Ask", "Asks before edits and commands"),
		mode(gate.AcceptEdits, "Accept edits", "Edits unasked, and asks before commands"),
		mode(gate.Auto, "Auto", "Edits and runs sandboxed commands unasked"),
	}
	if t.yolo {
		modes = append(modes, mode(gate.Yolo, "Yolo", "Skips approvals; deny rules and the sandbox still hold"))
	}
	return &sdk.SessionModeState{AvailableModes: modes, CurrentModeId: sdk.SessionModeId(t.conversation.Load().Status().Mode)}
}

func (t *thread) setMode(mode gate.Mode) error {
	if !slices.ContainsFunc(t.modes().AvailableModes, func(m sdk.SessionMode) bool { return gate.Mode(m.Id) == mode }) {
		return invalid("the mode must be plan, ask, acceptEdits or auto; yolo needs poly acp --mode yolo")
	}
	t.modeMu.Lock()
	defer t.modeMu.Unlock()
	t.chosen = mode
	return failure(t.conversation.Load().SetMode(mode))
}

func (t *thread) announceMode(mode gate.Mode) {
	t.send(sdk.SessionUpdate{CurrentModeUpdate: &sdk.SessionCurrentModeUpdate{CurrentModeId: sdk.SessionModeId(mode)}})
}

func (t *thread) commands() []app.Command {
	c := t.conversation.Load()
	return append([]app.Command{{
		Name: "model", Args: "[provider:model]", Help: "Show or change this conversation's model",
		Run: func(ctx context.Context, id string) (out app.Output, err error) {
			if id != "" {
				err = c.SetModel(ctx, id)
			} else if id = c.Status().Model; id == "" {
				id, err = t.app.ModelID(ctx)
			}
			if err == nil {
				out.Text = "The model is " + id + "."
			}
			return out, err
		},
	}}, slices.DeleteFunc(c.Commands(), func(command app.Command) bool { return command.Name == "model" })...)
}

func (t *thread) announceCommands() {
	var commands []sdk.AvailableCommand
	for _, c := range t.commands() {
		command := sdk.AvailableCommand{Name: c.Name, Description: c.Help}
		if c.Args != "" {
			command.Input = &sdk.AvailableCommandInput{Unstructured: &sdk.UnstructuredCommandInput{Hint: c.Args}}
		}
		commands = append(commands, command)
	}
	t.send(sdk.SessionUpdate{AvailableCommandsUpdate: &sdk.SessionAvailableCommandsUpdate{AvailableCommands: commands}})
}

// prepare runs at the first prompt, as an editor shows no question before it.
func (t *thread) prepare(ctx context.Context) error {
	if q, pending := t.app.TrustQuestion(); pending && t.ask(ctx, q).Choice == event.Once {
		if err := t.app.Trust(); err != nil {
			return err
		}
		if err := t.start(); err != nil {
			return err
		}
		t.announceMode(t.conversation.Load().Status().Mode)
		t.announceCommands()
	}
	if t.prepared = ctx.Err() == nil; !t.prepared {
		return ctx.Err()
	}
	for _, line := range t.app.Notices() {
		t.show(event.Notice{Message: line})
	}
	if t.remoteServers > 0 {
		t.show(event.Notice{Message: fmt.Sprintf("the editor's %d remote MCP server(s) are not used; add them with poly mcp add", t.remoteServers)})
	}
	return nil
}

// prompt waits for an earlier one, which the SDK has cancelled.
func (t *thread) prompt(ctx context.Context, blocks []sdk.ContentBlock) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	t.turn.Lock()
	defer t.turn.Unlock()
	if err := t.life.Err(); err != nil {
		return err
	}
	if !t.prepared {
		if err := t.prepare(ctx); err != nil {
			return err
		}
	}
	in, err := t.input(blocks)
	if err != nil {
		return err
	}
	if line, slash := strings.CutPrefix(in.Text, "/"); slash {
		name, commands := line[:strings.IndexFunc(line+" ", unicode.IsSpace)], t.commands()
		if i := slices.IndexFunc(commands, func(c app.Command) bool { return c.Name == name }); i >= 0 {
			out, err := commands[i].Run(ctx, strings.TrimSpace(line[len(name):]))
			t.aside(block("", out.Text) + block("diff", out.Diff))
			if in.Text = out.Prompt; err != nil || in.Text == "" {
				return err
			}
		}
	}
	return t.conversation.Load().Send(ctx, in)
}
