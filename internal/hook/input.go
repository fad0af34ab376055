// Package hook runs the user's commands on an agent's events, by Claude Code's protocol.
package hook

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"polycode/internal/gate"
)

// The events.
const (
	SessionStart     = "SessionStart"
	UserPromptSubmit = "UserPromptSubmit"
	PreToolUse       = "PreToolUse"
	PostToolUse      = "PostToolUse"
	SubagentStart    = "SubagentStart"
	SubagentStop     = "SubagentStop"
	Stop             = "Stop"
	SessionEnd       = "SessionEnd"
)

// Input is what a hook gets on stdin. The caller has redacted it.
type Input struct {
	Event      string `json:"hook_event_name"`
	SessionID  string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Cwd        string `json:"cwd"`
	Mode       string `json:"permission_mode"`

	Source    string    `json:"source,omitempty"`
	Reason    string    `json:"reason,omitempty"`
	Prompt    string    `json:"prompt,omitempty"`
	Tool      string    `json:"tool_name,omitempty"`
	ToolUseID string    `json:"tool_use_id,omitempty"`
	ToolInput Arguments `json:"tool_input,omitzero"`
	Response  *Response `json:"tool_response,omitempty"`
	AgentID   string    `json:"agent_id,omitempty"`
	AgentType string    `json:"agent_type,omitempty"`
	Active    *bool     `json:"stop_hook_active,omitempty"`
	Last      string    `json:"last_assistant_message,omitempty"`
}

// Response is a call's result. Stdout is set for a command, and FilePath for a file.
type Response struct {
	Success  bool   `json:"success"`
	Output   string `json:"output"`
	Stdout   string `json:"stdout,omitempty"`
	FilePath string `json:"filePath,omitempty"`
}

// Arguments is a call's input.
type Arguments map[string]json.RawMessage

// ToolInput gives a call's arguments as the tool reads them, and under Claude
// Code's names too. file is the real path of the call's file, if it has one.
func ToolInput(tool string, input json.RawMessage, file string) (Arguments, error) {
	args, builtIn := Arguments{}, !isMCP(tool)
	decoder := json.NewDecoder(bytes.NewReader(input))
	for _, _ = decoder.Token(); decoder.More(); {
		token, _ := decoder.Token()
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return nil, fmt.Errorf("the arguments are not a JSON object: %w", err)
		}
		key, _ := token.(string)
		if builtIn { // they take a key in any case
			key = strings.ToLower(strings.ToUpper(key))
		}
		if args[key] != nil { // a hook could judge one, and the tool use the other
			return nil, fmt.Errorf("the argument %q is there twice; send it once", key)
		}
		args[key] = value
	}
	if !builtIn {
		return args, nil
	}
	for ours, theirs := range map[string]string{
		"old": "old_string", "new": "new_string", "all": "replace_all", "background": "run_in_background", "kind": "subagent_type",
	} {
		if value, ok := args[ours]; ok {
			args[theirs] = value
		}
	}
	if file != "" {
		args["file_path"], _ = json.Marshal(file)
	}
	return args, nil
}

func isMCP(tool string) bool { return strings.HasPrefix(tool, "mcp_") }

// claudeName spells a tool as Claude Code does: web_fetch is WebFetch.
func claudeName(tool string) (name string) {
	if isMCP(tool) {
		return tool
	}
	for word := range strings.FieldsFuncSeq(tool, func(r rune) bool { return r == '_' }) {
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

// inClaudesWords is for a hook in Claude Code's form, whose script compares with its names.
func (in Input) inClaudesWords() Input {
	in.Tool = claudeName(in.Tool)
	switch gate.Mode(in.Mode) {
	case gate.AskMode:
		in.Mode = "default"
	case gate.Yolo:
		in.Mode = "bypassPermissions"
	}
	return in
}
