package session

import (
	"fmt"
	"strings"

	"polycode/internal/llm"
)

// Markdown renders messages for reading. show may shorten a call's input or
// its result. Reasoning is left out.
func Markdown(messages []*llm.Message, show func(string) string) string {
	var b strings.Builder
	for _, m := range messages {
		switch m.Role {
		case llm.User:
			b.WriteString("## User\n\n")
		case llm.Assistant:
			b.WriteString("## Assistant\n\n")
		}
		for _, p := range m.Parts {
			switch p.Kind {
			case llm.TextPart:
				b.WriteString(p.Text + "\n\n")
			case llm.ImagePart:
				fmt.Fprintf(&b, "(image, %s)\n\n", p.Image.MediaType)
			case llm.CallPart:
				fmt.Fprintf(&b, "Call to %s:\n\n%s", p.Call.Name, fenced(show(string(p.Call.Input))))
			case llm.ResultPart:
				fmt.Fprintf(&b, "Result of %s:\n\n%s", p.Result.Name, fenced(show(p.Result.Text)))
			}
		}
	}
	return b.String()
}

// fenced uses a fence that the text cannot close.
func fenced(text string) string {
	longest, run := 2, 0
	for _, c := range []byte(text) {
		if run++; c != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence + "\n\n"
}
