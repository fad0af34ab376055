package gate

import (
	"fmt"
	"slices"
)

// Mode says which classes of call run unasked.
type Mode string

// The modes.
const (
	Plan        Mode = "plan"
	AskMode     Mode = "ask"
	AcceptEdits Mode = "acceptEdits"
	Auto        Mode = "auto"
	Yolo        Mode = "yolo"
)

// Modes lists them from the strictest to the loosest.
var Modes = []Mode{Plan, AskMode, AcceptEdits, Auto, Yolo}

// ParseMode accepts the name of a mode.
func ParseMode(name string) (Mode, error) {
	if !slices.Contains(Modes, Mode(name)) {
		return "", fmt.Errorf("unknown mode %q; use plan, ask, acceptEdits, auto or yolo", name)
	}
	return Mode(name), nil
}

// Stricter reports whether m allows less than other.
func (m Mode) Stricter(other Mode) bool {
	return slices.Index(Modes, m) < slices.Index(Modes, other)
}

// UnmarshalText implements [encoding.TextUnmarshaler].
func (m *Mode) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMode(string(text))
	return err
}
