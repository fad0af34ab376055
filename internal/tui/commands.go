package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"polycode/internal/app"
	"polycode/internal/gate"
	"polycode/internal/tui/styled"
)

// parseCommand leaves a path, such as that of a dropped file, to be a message.
func parseCommand(text string) (name, args string, ok bool) {
	word := text[:len(text)-len(strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsSpace(r) }))]
	name, ok = strings.CutPrefix(word, "/")
	return name, strings.TrimSpace(text[len(word):]), ok && name != "" && !strings.Contains(name, "/")
}

// ownCommands are those that only a terminal has.
func (u *ui) ownCommands() []app.Command {
	command := func(name, args, help string, run func(context.Context, string) error) app.Command {
		return app.Command{Name: name, Args: args, Help: help, Run: func(ctx context.Context, args string) (app.Output, error) {
			return app.Output{}, run(ctx, args)
		}}
	}
	return []app.Command{
		command("help", "", "Show the commands and keys", u.help),
		command("model", "[provider:model]", "Choose the model", u.chooseModel),
		command("mode", "[name]", "Choose what runs without asking", u.chooseMode),
		command("login", "", "Store a provider's key, or choose a local server", func(ctx context.Context, _ string) error {
			return u.login(ctx, "Choose a provider", "")
		}),
		command("clear", "", "Start a new conversation", u.clear),
		command("resume", "[id]", "Go on with an earlier conversation", u.resume),
		command("exit", "", "Leave poly", nil), // runAtOnce takes it
	}
}

func commandItems(commands []app.Command) (items []item) {
	for _, c := range commands {
		items = append(items, item{value: "/" + c.Name, label: "/" + c.Name, detail: c.Help})
	}
	return items
}

func (u *ui) commands() []app.Command {
	return append(u.ownCommands(), u.conversation.Load().Commands()...)
}

// runAtOnce handles the commands that need not wait for a turn to end.
func (u *ui) runAtOnce(name, args string) bool {
	switch {
	case name == "exit", name == "quit":
		u.quit()
	case name == "mode" && args != "" && u.conversation.Load() != nil:
		u.setMode(gate.Mode(args))
	default:
		return false
	}
	return true
}

func (u *ui) runCommand(ctx context.Context, name, args string) error {
	commands := u.commands()
	at := slices.IndexFunc(commands, func(c app.Command) bool { return c.Name == name })
	if at < 0 {
		return fmt.Errorf("there is no command /%s; /help lists them. To send this as a message, start it with a space", name)
	}
	out, err := commands[at].Run(ctx, args)
	if out.Text != "" {
		u.show(remark(out.Text))
	}
	if out.Diff != "" {
		u.show(diffBlock(out.Diff))
	}
	if err != nil || out.Prompt == "" {
		return err
	}
	if err := u.prepare(ctx); err != nil {
		return err
	}
	return u.send(ctx, app.Input{Text: out.Prompt})
}

func (u *ui) help(context.Context, string) error {
	var commands [][2]string
	for _, c := range u.commands() {
		commands = append(commands, [2]string{strings.TrimSpace("/" + c.Name + " " + c.Args), c.Help})
	}
	u.show(table("Commands", commands))
	u.show(table("Keys", [][2]string{
		{"enter", "Send; during a turn, steer its next step"},
		{"shift+enter, ctrl+j", `New line; so is \ before enter`},
		{"esc", "Interrupt"},
		{"shift+tab", "Next mode: ask, acceptEdits, auto, plan"},
		{"@name", "Complete a path; an image's path attaches it"},
		{"!command", "Run it in the sandbox; the model sees the output"},
		{"↑ ↓, ctrl+r", "Go through, or search, earlier messages"},
		{"ctrl+g", "Edit the message in $EDITOR"},
		{"ctrl+o", "Expand every card and thought"},
		{"ctrl+l", "Draw the conversation again, at this width"},
		{"ctrl+c twice, ctrl+d", "Exit"},
	}))
	return nil
}

func table(title string, entries [][2]string) block {
	const column = 25
	return block{draw: func(width int, _ bool) []styled.Line {
		rows := []styled.Line{styled.Bold.Text(title)}
		for _, entry := range entries {
			name := styled.Accent.Text(entry[0]).Truncate(column - 1)
			rows = append(rows, styled.Item(width-indent, name.Join(styled.Spaces(column-name.Width())), styled.Plain.Text(entry[1]))...)
		}
		return indented(rows)
	}}
}

func (u *ui) chooseMode(ctx context.Context, name string) (err error) {
	if name == "" {
		mode := func(m gate.Mode, detail string) item { return item{string(m), string(m), detail} }
		name, err = u.pick(ctx, &picker{title: "What may run without asking?", current: string(u.currentStatus().Mode), items: []item{
			mode(gate.Plan, "Reading and searching; all else is refused"),
			mode(gate.AskMode, "Reading and searching"),
			mode(gate.AcceptEdits, "File edits too"),
			mode(gate.Auto, "Edits and sandboxed commands"),
			mode(gate.Yolo, "Everything that no rule denies"),
		}})
	}
	if err != nil {
		return err
	}
	return u.conversation.Load().SetMode(gate.Mode(name))
}

func (u *ui) clear(ctx context.Context, _ string) error {
	model := u.currentStatus().Model
	if err := u.begin(nil); err != nil {
		return err
	}
	u.post(func() {
		u.screen.Clear()
		u.transcript = transcript{width: u.screen.Width}
		u.transcript.print(u.banner())
	})
	if err := u.needModel(ctx, model); err != nil {
		return err
	}
	return u.prepare(ctx)
}

func (u *ui) resume(ctx context.Context, id string) (err error) {
	current := u.conversation.Load().ID()
	if id != "" {
		id, err = u.app.Sessions.Find(id)
	} else {
		id, err = u.pickConversation(ctx, current)
	}
	if err != nil || id == current {
		return err
	}
	log, err := u.app.Sessions.Open(id)
	if err != nil {
		return err
	}
	if err := u.begin(log); err != nil {
		return err
	}
	u.replay(log)
	return u.prepare(ctx)
}

func (u *ui) pickConversation(ctx context.Context, except string) (string, error) {
	all, err := u.app.Sessions.List()
	if err != nil {
		return "", err
	}
	p := &picker{title: "Go on with which conversation?"}
	for _, info := range all {
		if info.ID != except {
			p.items = append(p.items, item{info.ID, info.Title, ago(time.Since(info.Updated))})
		}
	}
	if len(p.items) == 0 {
		return "", errors.New("this project has no other conversation")
	}
	return u.pick(ctx, p)
}

func ago(d time.Duration) string {
	switch {
	case d < time.Minute:
		return "just now"
	case d < time.Hour:
		return count(int(d.Minutes()), "minute") + " ago"
	case d < 48*time.Hour:
		return count(int(d.Hours()), "hour") + " ago"
	}
	return count(int(d.Hours()/24), "day") + " ago"
}
