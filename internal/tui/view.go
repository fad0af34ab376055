package tui

import (
	"slices"
	"strings"
	"time"

	"polycode/internal/tui/editor"
	"polycode/internal/tui/screen"
	"polycode/internal/tui/styled"
)

// quietFor is how long a job runs before the screen mentions it.
const quietFor = 150 * time.Millisecond

// frame is all that is drawn below the transcript.
func (u *ui) frame(now time.Time) screen.Frame {
	width, height := u.screen.Width, u.screen.Height
	var bottom screen.Frame
	var activity []styled.Line
	switch {
	case u.question != nil:
		return u.questionFrame(now)
	case u.picker != nil:
		bottom = u.picker.frame(width, height-1)
	default:
		bottom, activity = u.promptFrame(now), sections(u.activity(now))
	}
	room := max(height-len(bottom.Rows)-len(activity)-1, 0)
	top := u.transcript.preview()
	top = append(top, u.live.draw(width, room-len(top), now)...)
	top = styled.Chop(width, top[max(len(top)-room, 0):]...)
	return below(slices.Concat(top[max(len(top)-room, 0):], activity, []styled.Line{nil}), bottom)
}

func below(rows []styled.Line, f screen.Frame) screen.Frame {
	f.Rows, f.Y = append(rows, f.Rows...), f.Y+len(rows)
	return f
}

func rule(style styled.Style, width int) styled.Line { return style.Text(strings.Repeat("─", width)) }

// field draws an editor beside its mark.
func field(e *editor.Editor, placeholder string, width, height int) screen.Frame {
	rows, x, y := e.View(width-indent, max(height, 1))
	if e.Empty() {
		rows[0] = styled.Muted.Text(placeholder)
	}
	rows = styled.Hang((styled.Accent | styled.Bold).Text("› "), styled.Spaces(indent), rows)
	return screen.Frame{Rows: rows, X: x + indent, Y: y, Cursor: true}
}

func (u *ui) promptFrame(now time.Time) screen.Frame {
	width, height := u.screen.Width, u.screen.Height
	placeholder := "Ask anything" + dot + "@ for files" + dot + "/ for commands" + dot + "! to run a command"
	if u.job != nil && u.job.label == working {
		placeholder = "Type to steer the next step"
	}
	style, footer := styled.Muted, u.drawStatus(width)
	if strings.HasPrefix(u.draft.Before(), "!") {
		style = styled.Magenta
	}
	if now.After(u.exitUntil) {
		u.exitUntil = time.Time{}
	} else {
		footer = []styled.Line{styled.Yellow.Text("  Press ctrl+c again to exit")}
	}
	if list := u.suggestions(); len(list.items) > 0 {
		footer = list.draw(width, min(listRows, height/3+1))
	}
	f := below([]styled.Line{rule(style, width)}, field(&u.draft, placeholder, width, height/2-1))
	f.Rows = slices.Concat(f.Rows, []styled.Line{rule(style, width)}, footer)
	return f
}

// activity says what runs, and what is waiting for it.
func (u *ui) activity(now time.Time) (rows []styled.Line) {
	if u.job == nil {
		return nil
	}
	label, took := u.job.label, now.Sub(u.job.began)
	switch {
	case u.job.stopped:
		label = "Stopping"
	case u.live.thought.Len() > 0:
		label = "Thinking"
	case label != working && took < quietFor:
		return nil
	}
	rows = append(rows, spinner(now).Add(styled.Accent, " "+label).Add(styled.Muted, dot+elapsed(took)+dot+"esc to interrupt"))
	for _, text := range u.steering {
		rows = append(rows, styled.Muted.Text("  ↳ at the next step: "+text))
	}
	for _, text := range u.queue {
		rows = append(rows, styled.Muted.Text("  ↳ afterwards: "+text))
	}
	return rows
}
