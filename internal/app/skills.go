package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"unicode"

	"polycode/internal/event"
	"polycode/internal/gate"
	"polycode/internal/skill"
	"polycode/internal/tool"
)

// maxSkillList is how much of the prompt descriptions may fill, in bytes. Later skills get only their names.
const maxSkillList = 32 << 10

func init() { integrations = append(integrations, withSkills) }

func withSkills(c *Conversation) {
	skills := sync.OnceValue(func() []skill.Definition { return c.definitions().Skills() })
	c.toolSources = append(c.toolSources, func(context.Context) []tool.Tool {
		if len(skills()) == 0 {
			return nil
		}
		return []tool.Tool{tool.Skill(skills(), c.app.Redactor)}
	})
	prompt := func(ctx context.Context) string {
		list := listSkills(skills())
		if list == "" {
			return ""
		}
		c.app.learnSecrets(ctx, c.app.Workspace)
		return "When a task fits one of these skills, first load it with the skill tool, and follow it:" + list
	}
	c.promptSources = append(c.promptSources, prompt)
	c.subagentEvents = append(c.subagentEvents, func(ctx context.Context, e SubagentEvent) {
		if !e.Done && slices.ContainsFunc(e.Tools, func(t tool.Tool) bool { return t.Spec.Name == "skill" }) {
			e.Tell(prompt(ctx))
		}
	})
	c.userCommandSources = append(c.userCommandSources, c.userCommands)
	c.beforeTurn = append(c.beforeTurn, c.expandCommand)
}

func listSkills(skills []skill.Definition) string {
	var b strings.Builder
	for _, d := range skills {
		if d.UserOnly() {
			continue
		}
		if b.WriteString("\n- " + d.Name); b.Len() < maxSkillList {
			b.WriteString(": " + d.Description)
		}
	}
	return b.String()
}

// reported holds the notices about definitions that were given already.
type reported struct{ sync.Map }

// definitions is where skills, commands and kinds of subagent are read from.
func (c *Conversation) definitions() skill.Sources {
	return skill.Sources{
		Config: c.app.Dirs.Config, Project: c.app.Workspace, Deny: gate.ReadGlobs(c.app.Config().Permissions.Deny),
		Skipped: func(message string) {
			said := shared(c.app, func() (*reported, func()) { return &reported{}, nil })
			if _, before := said.LoadOrStore(message, true); !before {
				c.emit(event.Notice{Message: message})
			}
		},
	}
}

// userCommands makes a command of each command file and each skill. They only send a prompt.
func (c *Conversation) userCommands() (commands []Command) {
	sources := c.definitions()
	definitions := slices.Concat(sources.List("commands"), sources.Skills())
	// Of two with one name the first counts, and it must not be the repository's.
	slices.SortStableFunc(definitions, func(a, b skill.Definition) int { return cmp.Compare(a.Rank(), b.Rank()) })
	for _, d := range definitions {
		if d.Is("user-invocable", "false") {
			continue
		}
		commands = append(commands, Command{
			Name: d.Name, Args: c.app.Redactor.String(oneLine(d.Fields["argument-hint"])), Help: c.app.Redactor.String(d.Description),
			Run: func(ctx context.Context, args string) (Output, error) {
				c.app.learnSecrets(ctx, c.app.Workspace)
				return Output{Prompt: c.app.Redactor.String(tool.SkillText(d, d.Expand(args)))}, nil
			},
		})
	}
	return commands
}

// expandCommand serves a front end that sends "/name arguments" as a message, as -p does.
func (c *Conversation) expandCommand(ctx context.Context, in *Input) error {
	line, isCommand := strings.CutPrefix(in.Text, "/")
	if !isCommand {
		return nil
	}
	name := line[:strings.IndexFunc(line+" ", unicode.IsSpace)]
	for _, own := range c.userCommands() {
		// Commands leaves out one that would replace poly's.
		if own.Name == name && slices.ContainsFunc(c.Commands(), func(known Command) bool { return known.Name == name && known.Help == own.Help }) {
			out, err := own.Run(ctx, line[len(name):])
			in.Text = out.Prompt
			return err
		}
	}
	return nil
}
