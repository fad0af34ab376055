package styled

import (
	"image/color"
	"strings"
	"unicode"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"
)

// Theme turns styles into escape sequences. Until it knows the background it
// uses only the terminal's own palette, which suits a light or a dark one.
type Theme struct {
	profile    colorprofile.Profile
	background color.Color
	codes      map[Style]string
}

// NewTheme returns a theme for a terminal's environment, NO_COLOR included.
func NewTheme(environ []string) *Theme {
	t := &Theme{profile: colorprofile.Env(environ), codes: map[Style]string{}}
	for _, variable := range environ {
		if value, ok := strings.CutPrefix(variable, "NO_COLOR="); ok && value != "" {
			t.profile = colorprofile.ASCII // any value counts, not only a true one
		}
	}
	return t
}

// Shades reports whether the theme has a use for the background's colour.
func (t *Theme) Shades() bool { return t.profile >= colorprofile.ANSI256 }

// SetBackground tells the theme what it draws on.
func (t *Theme) SetBackground(c color.Color) {
	if t.Shades() {
		t.background = c
		clear(t.codes)
	}
}

// Append writes a line for a terminal of a width. Control characters are
// dropped here too, whoever made the line.
func (t *Theme) Append(out []byte, line Line, width int) []byte {
	current := Plain
	for _, span := range line {
		if span.Style != current {
			out, current = append(out, t.code(span.Style)...), span.Style
		}
		out = append(out, strings.Map(visible, strings.ReplaceAll(span.Text, "\t", tab))...)
	}
	// In the last column, erasing would take the last character too.
	if t.shade(current) != nil && line.Width() < width {
		out = append(out, ansi.EraseLineRight...)
	}
	if current != Plain {
		out = append(out, ansi.ResetStyle...)
	}
	return out
}

func visible(r rune) rune {
	if unicode.IsControl(r) {
		return -1
	}
	return r
}

func (t *Theme) code(s Style) string {
	if code, ok := t.codes[s]; ok {
		return code
	}
	sgr := ansi.Style{}.Reset()
	if s&Bold != 0 {
		sgr = sgr.Bold()
	}
	if s&Italic != 0 {
		sgr = sgr.Italic(true)
	}
	if s&Underline != 0 {
		sgr = sgr.Underline(true)
	}
	if s&Strike != 0 {
		sgr = sgr.Strikethrough(true)
	}
	c := s & colorMask
	switch {
	case s&Added != 0 && t.shade(s) == nil:
		c = Green
	case s&Removed != 0 && t.shade(s) == nil:
		c = Red
	}
	switch {
	case c == Muted && t.background == nil:
		sgr = sgr.Faint()
	case c != Plain && t.profile >= colorprofile.ANSI:
		sgr = sgr.ForegroundColor(t.foreground(c))
	}
	if shade := t.shade(s); shade != nil {
		sgr = sgr.BackgroundColor(shade)
	}
	t.codes[s] = sgr.String()
	return t.codes[s]
}

func (t *Theme) light() bool {
	return t.background != nil && color.GrayModel.Convert(t.background).(color.Gray).Y > 127
}

// foreground leaves the terminal's palette where that is often hard to read.
func (t *Theme) foreground(c Style) color.Color {
	switch {
	case t.light():
		return [...]ansi.IndexedColor{Muted: 242, Red: 160, Green: 28, Yellow: 130, Blue: 26, Magenta: 91, Cyan: 30}[c]
	case c == Muted:
		return ansi.IndexedColor(245)
	case c == Blue:
		return ansi.BrightBlue
	}
	return ansi.Red + ansi.BasicColor(c-Red)
}

// shade tints the background, or picks from 256 colours, which have no quiet
// dark green or red. It returns nil for none.
func (t *Theme) shade(s Style) color.Color {
	if s&backMask == 0 || t.background == nil {
		return nil
	}
	tint, onLight := color.RGBA{150, 150, 150, 255}, ansi.IndexedColor(254)
	switch s & backMask {
	case Added:
		tint, onLight = color.RGBA{40, 200, 80, 255}, 194
	case Removed:
		tint, onLight = color.RGBA{255, 60, 60, 255}, 224
	}
	switch {
	case t.profile >= colorprofile.TrueColor:
	case t.light():
		return onLight
	case s&Band != 0:
		return ansi.IndexedColor(236)
	default:
		return nil
	}
	base := color.RGBAModel.Convert(t.background).(color.RGBA)
	mix := func(a, b uint8) uint8 { return uint8((5*int(a) + int(b)) / 6) }
	return color.RGBA{mix(base.R, tint.R), mix(base.G, tint.G), mix(base.B, tint.B), 255}
}
