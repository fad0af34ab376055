package tui

import (
	"strings"
	"unicode"

	"polycode/internal/tui/fuzzy"
)

const maxSuggestions = 50

// completion suggests files after @ and commands after a leading /. Both are
// listed afresh, in the background, each time that one is begun.
type completion struct {
	list
	word      string // that list is for
	dismissed string // gets no list
	files     []string
	commands  []item
	loading   bool
	outdated  bool
}

// wordAt returns the word to complete that ends at the cursor, or "".
func wordAt(before string) string {
	word := before[len(strings.TrimRightFunc(before, func(r rune) bool { return !unicode.IsSpace(r) })):]
	if _, _, isCommand := parseCommand(word); strings.HasPrefix(word, "@") || word == before && (isCommand || word == "/") {
		return word
	}
	return ""
}

func (c *completion) dismiss(before string) { c.dismissed = wordAt(before) }

func (u *ui) suggestions() *list {
	c, word := &u.completion, wordAt(u.draft.Before())
	if word == c.dismissed {
		word = ""
	} else {
		c.dismissed = ""
	}
	if word == c.word && !c.outdated {
		return &c.list
	}
	if word != "" && (c.word == "" || word[0] != c.word[0]) {
		u.loadSuggestions(word[0] == '@')
	}
	c.word, c.list, c.outdated = word, list{}, false
	switch {
	case word == "":
	case word[0] == '/':
		c.list = filter(word[1:], append(commandItems(u.ownCommands()), c.commands...))
	default:
		for _, i := range fuzzy.Best(word[1:], c.files, maxSuggestions) {
			name := u.app.Workspace.Display(c.files[i])
			value := "@" + name
			if strings.ContainsFunc(name, unicode.IsSpace) {
				value = `@"` + name + `"`
			}
			c.items = append(c.items, item{value: value, label: name})
		}
	}
	return &c.list
}

func (u *ui) loadSuggestions(files bool) {
	c, conversation := &u.completion, u.conversation.Load()
	c.loading = true
	u.workers.Go(func() {
		var keep func()
		switch {
		case files:
			names, _ := u.app.Workspace.Files(u.ctx) // without a list, a path can still be typed
			keep = func() { c.files = names }
		case conversation != nil:
			items := commandItems(conversation.Commands())
			keep = func() { c.commands = items }
		default:
			return
		}
		u.post(func() {
			keep()
			c.loading, c.outdated = false, c.selected == 0
		})
	})
}

// completionKey reports whether the list has taken the key.
func (u *ui) completionKey(k key) bool {
	if k.text != "" {
		return false
	}
	l, c := u.suggestions(), &u.completion
	if len(l.items) == 0 {
		return false
	}
	value := l.items[l.selected].value
	switch {
	case k.name == "esc":
		c.dismissed = c.word
	case k.name == "enter" && (value == c.word || c.loading && value[0] == '/'):
		return false // what was typed, perhaps faster than the list came
	case k.name == "enter" && value[0] == '/':
		u.draft.Complete(len(c.word), value)
		return false
	case k.name == "tab", k.name == "enter":
		u.draft.Complete(len(c.word), value+" ")
	default:
		return l.move(k)
	}
	return true
}
