package hook

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"polycode/internal/config"
	"polycode/internal/sandbox"
	"polycode/internal/tool"
	"polycode/redact"
)

const (
	// The defaults of a hook's timeout, in seconds. SessionEnd holds up the exit.
	usualTimeout, endTimeout = 60, 10
	// maxText is how much of each stream is passed on, and maxReply the largest JSON answer, in bytes.
	maxText, maxReply = 10_000, 1 << 20
)

const planNote = `In plan mode hooks cannot change the project. Have this one write under a path in sandbox.write, or not at all when permission_mode is "plan".`

// Matching returns the hooks that apply. A matcher is tried on the tool's name,
// or else on the kind of subagent, the source or the reason.
func Matching(hooks map[string][]config.Hook, in Input) []config.Hook {
	subject := cmp.Or(in.Tool, in.AgentType, in.Source, in.Reason)
	return slices.DeleteFunc(slices.Clone(hooks[in.Event]), func(h config.Hook) bool {
		pattern, err := h.Pattern()
		return err == nil && subject != "" && !pattern.MatchString(subject) && (in.Tool == "" || !pattern.MatchString(claudeName(in.Tool)))
	})
}

// Runner runs hooks in one sandbox.
type Runner struct {
	Box      sandbox.Sandbox
	Prologue string         // shell text that runs before each hook
	Policy   sandbox.Policy // Box's
	Env      []string
	Redactor *redact.Redactor
}

// Run runs one hook. Whatever goes wrong is in the Outcome.
func (r Runner) Run(ctx context.Context, h config.Hook, in Input) Outcome {
	if h.Nested {
		in = in.inClaudesWords()
	}
	var input bytes.Buffer
	encoder := json.NewEncoder(&input)
	encoder.SetEscapeHTML(false) // a script may grep for && or >
	if err := errors.Join(encoder.Encode(in), r.Box.Ready(ctx)); err != nil {
		return Outcome{Verdict: Failed, Reason: r.Redactor.String(err.Error())}
	}
	seconds := cmp.Or(h.Timeout, usualTimeout)
	if in.Event == SessionEnd {
		seconds = cmp.Or(h.Timeout, endTimeout)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(seconds)*time.Second)
	defer cancel()
	raw, stdout, stderr := tool.Excerpt{Limit: maxReply}, tool.Excerpt{Limit: maxText}, tool.Excerpt{Limit: maxText}
	cleanOut, cleanErr := r.Redactor.Writer(&stdout), r.Redactor.Writer(&stderr)
	exit, err := sandbox.Run(ctx, r.Box, sandbox.Command{
		Argv: r.Box.Shell(r.Prologue + h.Command), Dir: r.Policy.Workspace.Root(), Env: r.Env, Stdin: &input, Stdout: io.MultiWriter(&raw, cleanOut), Stderr: cleanErr,
	})
	_, _ = cleanOut.Close(), cleanErr.Close() // an Excerpt takes anything
	o := Outcome{Context: strings.TrimSpace(stdout.String()), Stderr: strings.TrimSpace(stderr.String())}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		o.Verdict, o.Reason = Failed, Join(o.Stderr, fmt.Sprintf("it timed out after %d s; raise its timeout if it needs longer", seconds))
	case err != nil:
		o.Verdict, o.Reason = Failed, err.Error()
	case exit.Code != 0:
		if r.Policy.ReadOnly && strings.Contains(strings.ToLower(o.Stderr), "read-only file system") {
			exit.Notes = append(exit.Notes, planNote)
		} else {
			exit.Notes = append(exit.Notes, sandbox.Explain(r.Policy, o.Stderr)...)
		}
		o.Verdict, o.Reason = Failed, Join(cmp.Or(o.Stderr, fmt.Sprintf("exit code %d", exit.Code)), Join(exit.Notes...))
		if exit.Code == 2 {
			o.Verdict = Blocked
		}
	default:
		o.Verdict, o.Message = Passed, Join(exit.Notes...)
		o.readReply(raw.String())
	}
	for _, text := range []*string{&o.Context, &o.Reason, &o.Message} {
		*text = tool.Shorten(r.Redactor.String(*text), 2*maxText)
	}
	return o
}

// Join puts the texts that are not empty on lines of their own.
func Join(texts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(texts), func(s string) bool { return s == "" }), "\n")
}
