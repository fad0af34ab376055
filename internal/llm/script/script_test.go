package script

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"polycode/internal/llm"
)

const sample = `[
  {"reasoning": "Hm.", "calls": [{"name": "read", "input": {"path": "é"}}, {"name": "todo"}]},
  {"text": "For a helper.", "when": "explore"},
  {"text": "Done.", "usage": {"input": 7}}
]`

type silent struct{}

func (silent) Text(string)                     {}
func (silent) Reasoning(string)                {}
func (silent) Retry(int, time.Duration, error) {}

func TestPlay(t *testing.T) {
	steps, err := parse("steps.json", []byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	for prompt, want := range map[string]string{
		"go":             `tool_calls "" read{"path":"é"} todo{} 0|end "Done." 7|end "The script has ended." 0|`,
		"please explore": `end "For a helper." 0|end "The script has ended." 0|end "The script has ended." 0|`,
	} {
		model, got := New(steps), ""
		for range 3 {
			reply, err := model.Stream(t.Context(), &llm.Request{Messages: []*llm.Message{llm.UserText(prompt)}}, silent{})
			if err != nil {
				t.Fatal(err)
			}
			got += fmt.Sprintf("%s %q ", reply.Stop, reply.Message.Text())
			for _, call := range reply.Message.Calls() {
				got += call.Name + string(call.Input) + " "
			}
			got += fmt.Sprint(reply.Usage.Input, "|")
		}
		if got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want, _ := parse("steps.json", []byte(sample))
	got, err := parse("steps.json", []byte("\ufeff// steps\r\n"+strings.Replace(sample, "\n]", ",\r\n] // end", 1)))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"[{},\n{\"txet\": 1}]": `steps.json:2:2: unknown key "[1].txet"; did you mean "text"?`,
		`[{"calls": [{}]}]`:    `steps.json:1:13: a call has no "name"`,
		`[{"delayMs": "1"}]`:   "delayMs must be a whole number",
		`{"text": "Hi"}`:       "must be a list",
		"// nothing":           "has no steps",
	} {
		if _, err := parse("steps.json", []byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, data []byte) {
		if steps, err := parse("steps.json", data); err != nil && steps != nil {
			t.Errorf("steps beside the error %v", err)
		}
	})
}
