package hook

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Verdict is how a hook ended. There is none that allows: a hook only narrows.
type Verdict int

// The verdicts. Only Passed lets a call or a prompt through unasked.
const (
	Failed  Verdict = iota // a timeout, an unreadable answer, or an exit code other than 0 and 2
	Blocked                // exit code 2, or a denial in JSON
	Halted                 // "continue": false
	Asks                   // "permissionDecision": "ask"
	Passed
)

// Outcome is a hook's answer, redacted.
type Outcome struct {
	Verdict Verdict
	Reason  string // unless it passed
	Context string // for the model: stdout, or additionalContext
	Message string // for the user
	Stderr  string
	JSON    bool // stdout was an answer in JSON
}

type reply struct {
	Continue   *bool  `json:"continue"`
	StopReason string `json:"stopReason"`
	Decision   string `json:"decision"`
	Reason     string `json:"reason"`
	Message    string `json:"systemMessage"`
	Suppress   bool   `json:"suppressOutput"`
	Specific   *struct {
		Decision string          `json:"permissionDecision"`
		Reason   string          `json:"permissionDecisionReason"`
		Context  string          `json:"additionalContext"`
		Updated  json.RawMessage `json:"updatedInput"`
	} `json:"hookSpecificOutput"`
}

// readReply takes JSON that is all of stdout, or follows other lines.
func (o *Outcome) readReply(stdout string) {
	stdout = "\n" + strings.TrimSpace(strings.TrimPrefix(stdout, "\ufeff"))
	text := stdout[strings.LastIndex(stdout, "\n{")+1:]
	if json.Valid([]byte(stdout)) {
		text = stdout
	}
	var r reply
	if err := json.Unmarshal([]byte(text), &r); err == nil && (r != reply{} || strings.TrimSpace(stdout) == "{}") {
		o.apply(r)
	}
	// A denial that is badly quoted or in the wrong place must not pass.
	squeezed := strings.Join(strings.Fields(stdout), "")
	for _, denial := range []string{`"permissionDecision":"deny"`, `"permissionDecision":"ask"`, `"decision":"block"`, `"decision":"deny"`, `"continue":false`} {
		if o.Verdict == Passed && strings.Contains(squeezed, denial) {
			o.Verdict, o.Reason = Failed, "its answer looks like a denial, but is not in the JSON form that hooks use"
		}
	}
}

func (o *Outcome) apply(r reply) {
	o.JSON, o.Context, o.Reason, o.Message = true, "", r.Reason, Join(r.Message, o.Message)
	decisions, rewrites := []string{r.Decision}, false
	if s := r.Specific; s != nil {
		o.Context, o.Reason = s.Context, cmp.Or(s.Reason, r.Reason)
		decisions, rewrites = append(decisions, s.Decision), len(s.Updated) > 0 && string(s.Updated) != "null"
	}
	for _, decision := range decisions {
		switch strings.ToLower(decision) {
		case "", "allow", "approve", "defer":
		case "ask":
			o.Verdict = min(o.Verdict, Asks)
		default:
			o.Verdict = Blocked
		}
	}
	switch {
	case r.Continue != nil && !*r.Continue:
		o.Verdict, o.Reason = Halted, cmp.Or(r.StopReason, o.Reason)
	case rewrites && o.Verdict != Blocked:
		o.Verdict, o.Reason = Failed, "it answered with updatedInput, which poly does not apply; have it deny the call and say what to send"
	}
	o.Reason = cmp.Or(o.Reason, "it gave no reason")
}
