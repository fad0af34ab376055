// Package screen owns the terminal: its modes, its input, and what is drawn.
package screen

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"polycode/internal/tui/styled"
)

// The keyboard modes let terminals that can tell Shift+Enter from Enter do so.
const (
	modesOn  = ansi.SetModeBracketedPaste + ansi.SetModeFocusEvent + "\x1b[>4;1m" + "\x1b[>1u"
	modesOff = "\x1b[<u" + "\x1b[>4m" + ansi.ResetModeFocusEvent + ansi.ResetModeBracketedPaste + ansi.ShowCursor

	// escapeWait tells the Esc key from the start of a longer sequence.
	escapeWait = 30 * time.Millisecond
)

// Closed is the event of a terminal that has gone away.
type Closed struct{}

// Screen is the process's terminal. One goroutine uses it.
type Screen struct {
	Painter
	Events  chan uv.Event
	Resized chan os.Signal // call Measure

	console   uv.Console
	stopInput func()
}

// Open takes the terminal. It asks for the background's colour, which arrives
// as an event, and waits for nothing.
func Open() (*Screen, error) {
	s := &Screen{console: uv.DefaultConsole(), Events: make(chan uv.Event, 256), Resized: make(chan os.Signal, 1)}
	s.Theme = styled.NewTheme(os.Environ())
	uv.NotifyWinch(s.Resized)
	if err := s.acquire(); err != nil {
		return nil, err
	}
	if s.Theme.Shades() {
		s.write(ansi.RequestBackgroundColor)
	}
	return s, nil
}

func (s *Screen) acquire() error {
	early := typedAhead()
	if _, err := s.console.MakeRaw(); err != nil {
		return err
	}
	input, err := uv.NewCancelReader(os.Stdin)
	if err != nil {
		return errors.Join(err, s.console.Restore())
	}
	s.Measure()
	s.write(modesOn)
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan struct{})
	go func() {
		defer close(done)
		var keys io.Reader = input // on Windows, the reader needs the console itself
		if early != "" {
			keys = io.MultiReader(strings.NewReader(early), input)
		}
		reader := uv.NewTerminalReader(keys, os.Getenv("TERM"))
		reader.EscTimeout = escapeWait
		if _ = reader.StreamEvents(ctx, s.Events); ctx.Err() == nil {
			s.Events <- Closed{}
		}
	}()
	s.stopInput = func() {
		defer input.Close()
		cancel()
		for stopping := input.Cancel(); stopping; {
			select {
			case <-s.Events:
			case <-done:
				return
			}
		}
	}
	return nil
}

// release leaves the cursor where the frame began.
func (s *Screen) release() error {
	if s.stopInput == nil {
		return nil
	}
	s.Draw(nil, Frame{})
	s.write(modesOff)
	s.stopInput()
	s.stopInput = nil
	return s.console.Restore()
}

// Close gives the terminal back as it was, with the printed lines left on it.
func (s *Screen) Close() error {
	signal.Stop(s.Resized)
	return s.release()
}

// Lend gives the terminal to another program while use runs.
func (s *Screen) Lend(use func()) error {
	if err := s.release(); err != nil {
		return err
	}
	use()
	return s.acquire()
}

// Measure reads the terminal's size.
func (s *Screen) Measure() {
	width, height, err := s.console.GetSize()
	if err != nil || width <= 0 || height <= 0 {
		width, height = 80, 24
	}
	s.Resize(width, height)
}

// Draw prints lines for good, and draws the frame below them.
func (s *Screen) Draw(lines []styled.Line, f Frame) { s.write(string(s.Paint(lines, f))) }

// Clear empties the screen, but not its scrollback.
func (s *Screen) Clear() {
	s.Draw(nil, Frame{})
	s.write(ansi.EraseEntireScreen + ansi.CursorHomePosition)
}

// Bell asks for the user's attention.
func (s *Screen) Bell() { s.write("\a") }

// write ignores errors: input tells when the terminal is gone.
func (s *Screen) write(text string) { _, _ = os.Stdout.WriteString(text) }
