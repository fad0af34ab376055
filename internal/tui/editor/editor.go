// Package editor is the field in which messages are typed.
package editor

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"polycode/internal/plain"
	"polycode/internal/tui/styled"
)

// MaxSize is the longest message, in bytes.
const MaxSize = 4 << 20

// ErrTooLong is the error for text past MaxSize.
var ErrTooLong = errors.New("a message holds at most 4 MiB; save the text in a file and name that")

// A paste past either limit is shown as a label.
const (
	pasteLines = 12
	pasteBytes = 2000
	maxUndo    = 100
)

type state struct {
	text   string
	cursor int
}

// Editor holds a draft. The zero value is empty and ready.
type Editor struct {
	state
	// Mask draws every character as a dot.
	Mask bool

	pastes []string // label, text, label, text...
	undo   []state
	killed string
	width  int
}

// Empty reports whether nothing is typed.
func (e *Editor) Empty() bool { return e.text == "" }

// Text returns the draft, with its pastes in full.
func (e *Editor) Text() string {
	if len(e.pastes) == 0 {
		return e.text
	}
	return strings.NewReplacer(e.pastes...).Replace(e.text)
}

// Before returns what is shown before the cursor.
func (e *Editor) Before() string { return e.text[:e.cursor] }

// Reset empties the editor for the next message.
func (e *Editor) Reset() { *e = Editor{Mask: e.Mask, killed: e.killed, width: e.width} }

// Set replaces the draft, in a way that can be undone.
func (e *Editor) Set(text string) {
	if text = clean(text); len(text) > 16*pasteBytes {
		text = e.label(text)
	}
	e.replace(0, len(e.text), text)
}

// Complete replaces the last bytes before the cursor.
func (e *Editor) Complete(bytes int, text string) { e.replace(e.cursor-bytes, e.cursor, clean(text)) }

// Paste inserts text, or refuses what would make the message too long.
func (e *Editor) Paste(text string) error {
	if len(e.Text())+len(text) > MaxSize {
		return ErrTooLong
	}
	if text = clean(text); !e.Mask && (len(text) > pasteBytes || strings.Count(text, "\n") >= pasteLines) {
		text = e.label(text)
	}
	e.replace(e.cursor, e.cursor, text)
	return nil
}

func (e *Editor) label(text string) string {
	size := fmt.Sprintf("%d characters", utf8.RuneCountInString(text))
	if lines := strings.Count(strings.TrimRight(text, "\n"), "\n") + 1; lines > 1 {
		size = fmt.Sprintf("%d lines", lines)
	}
	label := fmt.Sprintf("[paste %d: %s]", len(e.pastes)/2+1, size)
	e.pastes = append(e.pastes, label, text)
	return label
}

// clean also mends line ends: terminals paste a newline as a carriage return.
func clean(text string) string {
	return plain.Text(strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"))
}

func (e *Editor) replace(from, to int, text string) {
	if from == to && text == "" {
		return
	}
	// A word is undone at once.
	if inWord := from == to && utf8.RuneCountInString(text) == 1 && text != " "; !inWord || len(e.undo) == 0 {
		e.undo = append(e.undo[max(len(e.undo)-maxUndo, 0):], e.state)
	}
	e.text, e.cursor = e.text[:from]+text+e.text[to:], from+len(text)
}

func (e *Editor) kill(from, to int) {
	if from < to {
		e.killed = e.text[from:to]
		e.replace(from, to, "")
	}
}

// Key handles a key by its name, or inserts the text that it types. It reports
// false for a key that did nothing, such as Up in the first row.
func (e *Editor) Key(name, text string) bool {
	before := e.state
	switch name {
	case "left", "ctrl+b":
		e.cursor = e.previous()
	case "right", "ctrl+f":
		e.cursor = e.next()
	case "alt+left", "ctrl+left", "alt+b":
		e.cursor = e.wordStart(isWord)
	case "alt+right", "ctrl+right", "alt+f":
		e.cursor = e.wordEnd()
	case "home", "ctrl+a":
		e.cursor = e.lineStart()
	case "end", "ctrl+e":
		e.cursor = e.lineEnd()
	case "up", "ctrl+p":
		e.moveRows(-1)
	case "down", "ctrl+n":
		e.moveRows(1)
	case "backspace", "shift+backspace", "ctrl+h":
		e.replace(e.previous(), e.cursor, "")
	case "delete", "ctrl+d":
		e.replace(e.cursor, e.next(), "")
	case "ctrl+w":
		e.kill(e.wordStart(func(r rune) bool { return !unicode.IsSpace(r) }), e.cursor)
	case "alt+backspace", "ctrl+backspace":
		e.kill(e.wordStart(isWord), e.cursor)
	case "alt+d":
		e.kill(e.cursor, e.wordEnd())
	case "ctrl+u":
		e.kill(min(e.lineStart(), e.previous()), e.cursor)
	case "ctrl+k":
		e.kill(e.cursor, max(e.lineEnd(), e.next()))
	case "ctrl+y":
		e.replace(e.cursor, e.cursor, e.killed)
	case "ctrl+_", "ctrl+-", "ctrl+/":
		if last := len(e.undo) - 1; last >= 0 {
			e.state, e.undo = e.undo[last], e.undo[:last]
		}
	case "shift+enter", "alt+enter", "ctrl+enter", "ctrl+j":
		e.replace(e.cursor, e.cursor, "\n")
	default:
		e.replace(e.cursor, e.cursor, clean(text))
	}
	return e.state != before
}

func isWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func (e *Editor) lineStart() int { return strings.LastIndexByte(e.Before(), '\n') + 1 }

func (e *Editor) lineEnd() int {
	line, _, _ := strings.Cut(e.text[e.cursor:], "\n")
	return e.cursor + len(line)
}

// previous and next step over one character, or over a paste's whole label.
func (e *Editor) previous() int {
	for i := 0; i < len(e.pastes); i += 2 {
		if strings.HasSuffix(e.Before(), e.pastes[i]) {
			return e.cursor - len(e.pastes[i])
		}
	}
	at := max(min(e.lineStart(), e.cursor-1), 0)
	for {
		size, _ := styled.Cluster(e.text[at:])
		if at+size >= e.cursor {
			return at
		}
		at += size
	}
}

func (e *Editor) next() int {
	for i := 0; i < len(e.pastes); i += 2 {
		if strings.HasPrefix(e.text[e.cursor:], e.pastes[i]) {
			return e.cursor + len(e.pastes[i])
		}
	}
	size, _ := styled.Cluster(e.text[e.cursor:])
	return e.cursor + size
}

func (e *Editor) wordStart(in func(rune) bool) int {
	return len(strings.TrimRightFunc(strings.TrimRightFunc(e.Before(), func(r rune) bool { return !in(r) }), in))
}

func (e *Editor) wordEnd() int {
	rest := strings.TrimLeftFunc(e.text[e.cursor:], func(r rune) bool { return !isWord(r) })
	return len(e.text) - len(strings.TrimLeftFunc(rest, isWord))
}
