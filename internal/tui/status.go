package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"polycode/internal/app"
	"polycode/internal/config"
	"polycode/internal/gate"
	"polycode/internal/sandbox"
	"polycode/internal/tui/styled"
)

// statusPause is the least time between two runs of a status line's command.
const statusPause = 300 * time.Millisecond

// statusLine is the state of the user's own status line.
type statusLine struct {
	lines          []styled.Line
	enabled        bool // the sandbox is ready
	running, stale bool
}

// refreshStatus works in the background, one run at a time.
func (u *ui) refreshStatus() {
	s := &u.status
	if !s.enabled || u.app.Config().StatusLine == (config.StatusLine{}) || u.ctx.Err() != nil {
		return
	}
	if s.stale = s.running; s.running {
		return
	}
	s.running = true
	c := u.conversation.Load()
	u.workers.Go(func() {
		text, err := c.StatusLine(u.ctx, u.options.Version)
		lines := styled.Muted.Lines(text)
		if err != nil {
			lines = []styled.Line{styled.Yellow.Text(err.Error())}
		}
		u.post(func() { s.lines = lines })
		time.AfterFunc(statusPause, func() {
			u.post(func() {
				if s.running = false; s.stale {
					u.refreshStatus()
				}
			})
		})
	})
}

func (u *ui) currentStatus() app.Status {
	if c := u.conversation.Load(); c != nil {
		return c.Status()
	}
	settings := u.app.Config()
	return app.Status{Mode: cmp.Or(settings.Mode, gate.AskMode), Sandbox: settings.Sandbox.Kind}
}

// drawStatus always shows the mode, and the lack of a sandbox.
func (u *ui) drawStatus(width int) []styled.Line {
	s := u.currentStatus()
	style := map[gate.Mode]styled.Style{gate.Plan: styled.Blue, gate.AcceptEdits: styled.Magenta, gate.Auto: styled.Green, gate.Yolo: styled.Red}[s.Mode]
	left := styled.Spaces(indent).Add(style|styled.Bold, string(s.Mode))
	if s.Sandbox == sandbox.Local {
		left = left.Add(styled.Muted, dot).Add(styled.Red, "no sandbox")
	}
	if own := u.status.lines; len(own) > 0 {
		return styled.Hang(left.Add(styled.Muted, dot), styled.Spaces(indent), slices.Clone(own))
	}
	if s.Sandbox != sandbox.Local {
		left = left.Add(styled.Muted, dot+string(s.Sandbox)+" sandbox")
	}
	var right styled.Line
	if s.Window > 0 {
		style = styled.Muted
		if s.ContextPercent() >= 70 {
			style = styled.Yellow
		}
		right = style.Text(fmt.Sprintf("%d%% context", s.ContextPercent()))
		if tokens := s.Usage.Input + s.Usage.Output; tokens > 0 {
			right = right.Add(styled.Muted, dot+spent(s.Cost, tokens))
		}
	}
	room := max(width-right.Width()-2, left.Width())
	if provider, name, ok := strings.Cut(s.Model, ":"); ok {
		if left.Width()+styled.Width(dot+s.Model) <= room {
			name = provider + ":" + name
		}
		if room-left.Width() >= 10 {
			left = left.Add(styled.Muted, dot+name)
		}
	}
	left = left.Truncate(room)
	return []styled.Line{left.Join(styled.Spaces(max(width-left.Width()-right.Width()-1, 1))).Join(right)}
}
