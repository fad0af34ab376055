package app

import (
	"fmt"
	"slices"
	"strings"

	"polycode/internal/config"
	"polycode/internal/event"
	"polycode/internal/gate"
)

// describers say, by file name, what trust in a project's file would let happen.
var describers = map[string]func(a *App, content []byte) []string{
	config.ProjectFile: describeSettings,
	config.EnvFile: func(a *App, _ []byte) []string {
		return []string{"your code is sent to the account behind " + strings.Join(a.Project().KeyNames(), ", ")}
	},
}

// afterTrust lets a feature record what the user's approval covers beyond the files themselves.
var afterTrust []func(*App) error

// TrustQuestion lists what Trust would allow, and says whether any file still awaits it.
func (a *App) TrustQuestion() (q event.Question, pending bool) {
	project := a.Project()
	waiting := project.Pending()
	var b strings.Builder
	for _, name := range project.Names() {
		state := "approved before"
		if slices.Contains(waiting, name) {
			state = "new or changed"
		}
		fmt.Fprintf(&b, "%s (%s)\n", oneLine(name), state)
		lines := strings.Split(strings.TrimSpace(a.Redactor.String(string(project.Content(name)))), "\n")
		if describe, ok := describers[name]; ok {
			lines = describe(a, project.Content(name))
		}
		for _, line := range lines {
			b.WriteString("  " + oneLine(strings.TrimSuffix(line, "\r")) + "\n")
		}
	}
	b.WriteString("Language servers may start in the sandbox; they run the project's build code.")
	return event.Question{Topic: event.TopicTrust, Title: "Trust " + a.root + "?", Detail: b.String()}, len(waiting) > 0
}

// oneLine keeps a value from posing as further lines of the question.
func oneLine(s string) string { return strings.ReplaceAll(s, "\n", `\n`) }

// Trust approves the files as TrustQuestion showed them, and applies them.
func (a *App) Trust() error {
	if _, _, err := a.Project().Settings(); err != nil {
		return usageError{err}
	}
	if err := a.Project().ApproveAll(); err != nil {
		return err
	}
	if err := a.Reload(); err != nil {
		return err
	}
	for _, record := range afterTrust {
		if err := record(a); err != nil {
			return err
		}
	}
	return a.configure()
}

// TrustFile approves one of the project's files with this content.
func (a *App) TrustFile(name string, content []byte) error {
	if err := a.Project().Approve(name, content); err != nil {
		return err
	}
	return a.Reload()
}

func (a *App) approvedKeys() map[string]string {
	if project := a.Project(); project != nil {
		return project.Keys()
	}
	return nil
}

func describeSettings(a *App, _ []byte) (lines []string) {
	c, forbidden, err := a.Project().Settings()
	if err != nil {
		return strings.Split(err.Error(), "\n")
	}
	add := func(what string, values ...string) {
		for _, value := range values {
			if value != "" {
				lines = append(lines, what+": "+value)
			}
		}
	}
	for _, name := range config.HookEvents {
		for _, hook := range c.Hooks[name] {
			add(strings.TrimSpace("runs on "+name+" "+hook.Matcher), hook.Command)
		}
	}
	add("runs for the status line", c.StatusLine.Command)
	add("status line", c.StatusLine.Template)
	add("allowed unasked", gate.Texts(c.Permissions.Allow)...)
	add("denied", gate.Texts(c.Permissions.Deny)...)
	add("mode", string(c.Mode))
	add("model", c.Model, c.Tiers.Cheap, c.Tiers.Strong, c.Tiers.Long)
	add("effort", c.Effort)
	add("sandbox", string(c.Sandbox.Kind), c.Sandbox.Image, c.Sandbox.Memory)
	if c.Sandbox.Network {
		add("commands may reach", "every public host")
	}
	add("commands may reach", c.Sandbox.AllowHosts...)
	add("commands may read", slices.Concat(c.Sandbox.Read, c.Sandbox.Expose)...)
	add("commands may write", c.Sandbox.Write...)
	add("commands get the variable", c.Sandbox.Env...)
	for _, port := range c.Sandbox.Ports {
		add("opens on this machine", fmt.Sprint("port ", port))
	}
	add("ignored, as no project may set it", forbidden...)
	return lines
}
