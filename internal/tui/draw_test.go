package tui

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"polycode/internal/event"
	"polycode/internal/llm"
	"polycode/internal/polytest"
	"polycode/internal/tui/screen"
	"polycode/internal/tui/styled"
)

func text(rows []styled.Line) string {
	var b strings.Builder
	for _, row := range rows {
		b.WriteString(strings.TrimRight(row.String(), " ") + "\n")
	}
	return b.String()
}

func TestNoLineOfADiffIsTakenForAHeader(t *testing.T) {
	const unified = "--- a/x.sql\n+++ b/x.sql\n@@ -9,2 +9,2 @@\n--- old\n+++ new\n @@ -1 +1 @@\n@@ -20 +20 @@\n-a\n+0123456789abcdefgh\n" +
		"diff --git a/gone b/gone\n--- a/gone\n+++ /dev/null\n@@ -1 +0,0 @@\n-bye\nBinary file y differs\n"
	const want = "x.sql\n 9 - -- old\n 9 + ++ new\n10   @@ -1 +1 @@\n ⋮\n20 - a\n20 + 0123456789abcdef\n     gh\n\ngone\n 1 - bye\nBinary file y differs\n"
	if got := text(parseDiff(unified).draw(21, true)); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestQuestionNamesEveryFile(t *testing.T) {
	q := newQuestion(event.Question{Topic: event.TopicEdit, Title: "Apply the changes?", Detail: "diff --git a/run.sh b/run.sh\nold mode 100644\nnew mode 100755\n" +
		"diff --git a/new b/new\nnew file mode 100644\n--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+x\n"})
	polytest.Contains(t, text(q.drawBody(80, true)), "  run.sh\n  old mode 100644\n  new mode 100755\n\n  new\n  new file mode 100644\n  1 + x\n")
}

func TestAWorktreesDiffIsShownOnce(t *testing.T) {
	const diff = "diff --git a/new b/new\n--- /dev/null\n+++ b/new\n@@ -0,0 +1 @@\n+x\n"
	c := card{name: "task", summary: "make it", outcome: succeeded, child: &child{}, output: "Made.\n" + diff, diff: diff}
	if got := text(c.draw(80, true)); !strings.HasSuffix(got, "  new\n  1 + x\n  │ Made.\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAQuestionIsDrawnWholeOnceItFits(t *testing.T) {
	u := &ui{screen: &screen.Screen{}, question: newQuestion(event.Question{Topic: event.TopicCommand, Detail: "make all"})}
	u.screen.Resize(80, 6)
	polytest.Lacks(t, text(u.questionFrame(time.Now()).Rows), "make all")
	u.screen.Resize(80, 24)
	polytest.Contains(t, text(u.questionFrame(time.Now()).Rows), "make all")
}

func TestEightSubagentsAndThePlanFit(t *testing.T) {
	var l live
	screen := &transcript{width: 80}
	l.apply(screen, event.Todo{Items: []event.TodoItem{{Text: "Survey", Status: "done"}, {Text: "Delegate", Status: "active"}}})
	for i := range 8 {
		id := fmt.Sprint(i)
		l.apply(screen, event.ToolCall{ID: id, Name: "task", Input: []byte(`{"prompt":"part ` + id + strings.Repeat(" and more", 20) + `"}`)})
		l.apply(screen, event.ToolStart{ID: id, Name: "task"})
		for _, e := range []event.Event{event.StepComplete{Cost: 0.25}, event.ToolStart{Name: "grep", Summary: "word" + id}, event.TextDelta{Text: "unseen"}} {
			l.apply(screen, event.Subagent{ID: id, Event: event.Tagged{Event: e}})
		}
	}
	polytest.Contains(t, text(l.draw(80, 30, time.Now())), "│ grep word0", "│ grep word7", "Plan · 1 of 2 done", "▸ Delegate")
	rows := l.draw(80, 16, time.Now())
	if got := text(rows); len(rows) > 16 || strings.Count(got, "· 1 call · $0.25") != 8 {
		t.Errorf("on a small screen:\n%s", got)
	}
	l.apply(screen, event.ToolResult{ID: "3", Output: "The report."})
	got := text(screen.take())
	polytest.Contains(t, got, "✓ task part 3", "$0.25", "│ The report.")
	polytest.Lacks(t, got, "unseen")
}

func TestKeysAnswerOnlyAfterAPause(t *testing.T) {
	host := event.Question{Topic: event.TopicHost, Title: "Let commands reach this host?", Detail: "example.test", Rules: []string{"example.test"}}
	// A step is a key, or how long passes before the next frame.
	for name, c := range map[string]struct {
		steps []any
		want  string
	}{
		"before it is drawn":  {[]any{"y", time.Hour}, "draft y"},
		"as it appears":       {[]any{time.Duration(0), readTime / 2, "y", time.Hour}, "draft y"},
		"once it can be read": {[]any{time.Duration(0), readTime, "y"}, "choice 1"},
		"while typing":        {[]any{time.Duration(0), "x", 2 * readTime, "y", time.Hour}, "draft xy"},
		"after typing":        {[]any{time.Duration(0), "x", typingPause, "y", wordTime}, "choice 1"},
		"a word":              {[]any{time.Duration(0), readTime, "a", wordTime / 2, "h", time.Hour}, "draft ah"},
		"a letter alone":      {[]any{time.Duration(0), readTime, "a", wordTime}, "choice 2"},
		"enter alone":         {[]any{time.Duration(0), readTime, "enter", time.Hour}, "draft "},
		"auto is not offered": {[]any{time.Duration(0), readTime, "m", time.Hour}, "draft m"},
	} {
		synctest.Test(t, func(t *testing.T) {
			q := newQuestion(host)
			u := &ui{question: q}
			for _, step := range c.steps {
				switch step := step.(type) {
				case string:
					u.questionKey(key{step, strings.TrimPrefix(step, "enter")})
				case time.Duration:
					time.Sleep(step)
					u.timeQuestion(time.Now())
				}
			}
			got := "draft " + u.draft.Text()
			if len(q.reply) > 0 {
				got = fmt.Sprint("choice ", (<-q.reply).Choice)
			}
			if got != c.want {
				t.Errorf("%s: got %s, want %s", name, got, c.want)
			}
		})
	}
}

func TestRetryClosesTheCutAnswer(t *testing.T) {
	var l live
	screen := &transcript{width: 80}
	for _, e := range []event.Event{
		event.TextDelta{Text: "```go\nhalf"}, event.Notice{Message: "meanwhile"}, event.Retry{Attempt: 1, WaitMS: 1500, Reason: "the stream was cut"},
		event.TextDelta{Text: "**Whole.**"}, event.StepComplete{Usage: llm.Usage{Output: 1}},
	} {
		l.apply(screen, e)
	}
	const want = "\n●   half\n\n! meanwhile\n\n! the stream was cut. Retry 1 in 1.5s. The answer above starts again.\n\n● Whole.\n"
	if got := text(screen.take()); got != want {
		t.Errorf("got %q", got)
	}
}

func TestWhatIsKeptIsBounded(t *testing.T) {
	screen := &transcript{width: 80}
	for _, size := range []int{10, 30_000} {
		for range 500 {
			screen.print((&card{name: "read", outcome: succeeded, output: strings.Repeat("x", size)}).block())
		}
		if len(screen.blocks) > maxBlocks || screen.size > maxBlockBytes || len(screen.blocks) < 100 {
			t.Errorf("%d blocks of %d bytes", len(screen.blocks), screen.size)
		}
	}
}
