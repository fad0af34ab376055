package tui

import (
	"slices"
	"strings"
	"time"

	"polycode/internal/event"
	"polycode/internal/tui/editor"
)

// A key answers only once the question has been in sight for readTime, and the
// user has not typed for typingPause. Until then it goes to the draft. One that
// may be the first letter of a word answers only if no other follows in wordTime.
const (
	readTime    = 250 * time.Millisecond
	typingPause = time.Second
	wordTime    = 500 * time.Millisecond
)

// timeQuestion runs before each frame, so a question takes keys only once it looks as if it does.
func (u *ui) timeQuestion(now time.Time) {
	q := u.question
	if q == nil {
		return
	}
	if q.shown.IsZero() {
		q.shown = now
	}
	q.armed = q.armed || now.Sub(q.shown) >= readTime && now.Sub(u.lastTyped) >= typingPause
	if q.letter != "" && now.Sub(q.letterAt) >= wordTime {
		u.choose(q.selected)
	}
}

// typing puts off the moment from which a key can answer. Call it before the draft changes.
func (u *ui) typing() {
	if u.lastTyped = time.Now(); u.question != nil {
		q := u.question
		u.draft.Key("", q.letter)
		q.armed, q.selected, q.letter = false, -1, ""
	}
}

func (u *ui) reply(a event.Answer) {
	u.question.reply <- a
	u.question = nil
}

func (u *ui) choose(i int) {
	if o := u.question.options[i]; o.key == "tab" {
		u.question.note = &editor.Editor{}
	} else {
		u.reply(event.Answer{Choice: o.choice})
	}
}

func (u *ui) questionKey(k key) {
	q := u.question
	chosen := slices.IndexFunc(q.options, func(o option) bool { return o.key == strings.ToLower(k.name) })
	open := q.armed && q.letter == ""
	switch {
	case q.note != nil && k.name == "esc":
		q.note = nil
	case k.name == "esc", k.name == "ctrl+c":
		if u.job != nil && (q.CallID != "" || k.name == "ctrl+c") {
			u.interrupt()
		}
		u.reply(event.Answer{})
	case q.note != nil && k.name == "enter":
		u.reply(event.Answer{Note: strings.TrimSpace(q.note.Text())})
	case q.note != nil:
		q.note.Key(k.name, k.text)
	case k.name == "enter" && q.selected >= 0:
		u.choose(q.selected)
	case k.name == "enter":
		u.submit()
	case strings.EqualFold(q.letter, "n") && k.text != "" && u.draft.Empty() && q.CallID != "": // as in "no, use make"
		q.note = &editor.Editor{}
		q.note.Set(q.letter + k.text)
		q.letter = ""
	case open && chosen >= 0 && k.text != "" && (!u.draft.Empty() || q.options[chosen].choice != event.Once):
		q.selected, q.letter, q.letterAt = chosen, k.text, time.Now()
	case open && chosen >= 0:
		u.choose(chosen)
	case open && k.name == "down":
		q.selected = (q.selected + 1) % len(q.options)
	case open && k.name == "up":
		q.selected = (max(q.selected, 0) + len(q.options) - 1) % len(q.options)
	case k.text != "" || q.letter != "" || !u.draft.Empty():
		u.typing()
		u.draft.Key(k.name, k.text)
	}
}
