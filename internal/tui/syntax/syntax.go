// Package syntax colours source code.
package syntax

import (
	"embed"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v2"

	"polycode/internal/plain"
	"polycode/internal/tui/styled"
)

// Code past these limits is shown without colour.
const (
	maxSize = 256 << 10
	maxTime = 200 * time.Millisecond
)

//go:embed lexers/*.xml
var files embed.FS

var registry = sync.OnceValue(func() *chroma.LexerRegistry {
	r := chroma.NewLexerRegistry()
	names, _ := fs.Glob(files, "lexers/*.xml") // the pattern is valid
	for _, name := range names {
		r.Register(chroma.MustNewXMLLexer(files, name))
	}
	r.Register(chroma.MustNewLexer(&chroma.Config{Name: "Go", Aliases: []string{"golang"}, Filenames: []string{"*.go"}}, goRules))
	return r
})

// found caches the registry's answers, which take it many glob matches.
var found sync.Map

// goRules stands in for chroma's Go lexer, which has no file to copy.
func goRules() chroma.Rules {
	words := func(list string) string { return chroma.Words(``, `\b`, strings.Fields(list)...) }
	return chroma.Rules{"root": {
		{Pattern: `\s+`, Type: chroma.Text},
		{Pattern: `//.*|/\*[\s\S]*?\*/`, Type: chroma.Comment},
		{Pattern: "`[^`]*`" + `|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])+'`, Type: chroma.String},
		{Pattern: words(`break case chan const continue default defer else fallthrough for func go goto if import
			interface map package range return select struct switch type var`), Type: chroma.Keyword},
		{Pattern: words(`true false nil iota`), Type: chroma.KeywordConstant},
		{Pattern: `(any|bool|byte|error|rune|string|uintptr|(u?int|float|complex)\d*)\b`, Type: chroma.KeywordType},
		{Pattern: `\d[\w.]*`, Type: chroma.Number},
		{Pattern: `\w+(?=\()`, Type: chroma.NameFunction},
		{Pattern: `\w+|.`, Type: chroma.Text},
	}}
}

func lexerFor(language string) chroma.Lexer {
	name := strings.ToLower(path.Base(language))
	if extension := path.Ext(name); extension != "" {
		name = extension[1:]
	}
	switch name {
	case "", "text", "txt":
		return nil
	case "jsx", "tsx":
		name = "typescript"
	case "console":
		name = "bash"
	}
	cached, ok := found.Load(name)
	if !ok {
		cached = registry().Get(name)
		found.Store(name, cached)
	}
	lexer, _ := cached.(chroma.Lexer)
	return lexer
}

// Highlight returns the lines of untrusted code. language is a name or a
// file's path. Whatever a lexer does, the text stays as it is.
func Highlight(language, code string) []styled.Line {
	if code == "" {
		return nil
	}
	code = strings.TrimSuffix(plain.Text(code), "\n") + "\n"
	var lines []styled.Line
	var line styled.Line
	add := func(style styled.Style, size int) {
		for piece := range strings.Lines(code[:size]) {
			text, ends := strings.CutSuffix(piece, "\n")
			if line = line.Add(style, text); ends {
				lines, line = append(lines, line), nil
			}
		}
		code = code[size:]
	}
	if lexer := lexerFor(language); lexer != nil && len(code) <= maxSize {
		if next, err := lexer.Tokenise(nil, code); err == nil {
			deadline := time.Now().Add(maxTime)
			for t := next(); t != chroma.EOF && strings.HasPrefix(code, t.Value) && time.Now().Before(deadline); t = next() {
				add(styleOf(t.Type), len(t.Value))
			}
		}
	}
	add(styled.Plain, len(code))
	return lines
}

func styleOf(t chroma.TokenType) styled.Style {
	switch {
	case t == chroma.KeywordType, t == chroma.NameClass, t == chroma.NameBuiltin, t == chroma.GenericSubheading:
		return styled.Cyan
	case t == chroma.KeywordConstant, t == chroma.NameDecorator, t.InSubCategory(chroma.Number):
		return styled.Yellow
	case t.InCategory(chroma.Keyword), t == chroma.OperatorWord, t == chroma.CommentPreproc:
		return styled.Magenta
	case t.InSubCategory(chroma.String), t == chroma.GenericInserted:
		return styled.Green
	case t == chroma.NameFunction, t == chroma.NameTag, t == chroma.NameAttribute:
		return styled.Blue
	case t == chroma.GenericDeleted:
		return styled.Red
	case t.InCategory(chroma.Comment):
		return styled.Muted
	}
	return styled.Plain
}
