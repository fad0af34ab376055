package skill

import (
	"strconv"
	"strings"
)

// Expand returns the body with the user's arguments in place, or else after it.
// $1 to $9 count only beside an argument-hint, since prices and scripts hold them too.
func (d Definition) Expand(args string) string {
	args = strings.TrimSpace(args)
	pairs := []string{"$ARGUMENTS", args}
	if d.Fields["argument-hint"] != "" {
		words := append(strings.Fields(args), make([]string, 9)...)
		for i, word := range words[:9] {
			pairs = append(pairs, "$"+strconv.Itoa(i+1), word)
		}
	}
	text := strings.NewReplacer(pairs...).Replace(d.Body)
	if args != "" && !strings.Contains(d.Body, "$ARGUMENTS") {
		text += "\n\nArguments: " + args
	}
	return text
}
