package gitrepo

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"
)

// MaxConfig is the size of the largest config file that ReadConfig takes.
const MaxConfig = 4 << 20

// Setting is one variable of a config file. Section and Name are in lower case.
type Setting struct {
	Section, Subsection, Name string
	Value                     string // "true" for a name that stands alone
}

// Key spells the setting's name as section.name, or section.*.name.
func (s Setting) Key() string {
	if s.Subsection != "" {
		return s.Section + ".*." + s.Name
	}
	return s.Section + "." + s.Name
}

// ReadSmall returns a regular file of at most MaxConfig bytes. It never waits,
// as opening a FIFO would.
func ReadSmall(path string) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > MaxConfig {
		return nil, fmt.Errorf("%s is not a regular file of at most %d MiB", path, MaxConfig>>20)
	}
	return io.ReadAll(io.LimitReader(f, MaxConfig))
}

// ReadConfig parses one config file, without following its includes.
func ReadConfig(path string) ([]Setting, error) {
	data, err := ReadSmall(path)
	if err != nil {
		return nil, err
	}
	return ParseConfig(data)
}

// ParseConfig reads git's config syntax. Beside an error it returns the
// settings before the fault.
func ParseConfig(data []byte) ([]Setting, error) {
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n") + "\n"
	p := configParser{rest: text}
	var settings []Setting
	for ok := !strings.Contains(text, "\x00"); ok; {
		p.rest = strings.TrimLeft(p.rest, " \t\r\n")
		switch {
		case p.rest == "":
			return settings, nil
		case p.rest[0] == '#' || p.rest[0] == ';':
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case p.skip("["):
			ok = p.header()
		default:
			if ok = p.variable(); ok {
				settings = append(settings, p.Setting)
			}
		}
	}
	return settings, fmt.Errorf("bad git config at line %d", 1+strings.Count(text[:len(text)-len(p.rest)], "\n"))
}

type configParser struct {
	Setting
	rest string
}

func (p *configParser) skip(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

// next takes one byte. Past the end it gives line breaks.
func (p *configParser) next() byte {
	if p.rest == "" {
		return '\n'
	}
	c := p.rest[0]
	p.rest = p.rest[1:]
	return c
}

func (p *configParser) word(more string) string {
	rest := strings.TrimLeft(p.rest, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-"+more)
	word := p.rest[:len(p.rest)-len(rest)]
	p.rest = strings.TrimLeft(rest, " \t")
	return strings.ToLower(word)
}

func (p *configParser) header() bool {
	p.Section, p.Subsection, _ = strings.Cut(p.word("."), ".")
	if p.skip(`"`) {
		var name []byte
		if p.Subsection != "" {
			name = []byte(p.Subsection + ".")
		}
		for c := p.next(); c != '"'; c = p.next() {
			if c == '\\' {
				c = p.next()
			}
			if c == '\n' {
				return false
			}
			name = append(name, c)
		}
		p.Subsection = string(name)
	}
	return p.Section != "" && p.skip("]")
}

func (p *configParser) variable() bool {
	if p.Name, p.Value = p.word(""), "true"; p.Name == "" || p.Section == "" {
		return false
	}
	if !p.skip("=") {
		return p.skip("\n")
	}
	var value []byte
	quoted, end := false, 0 // end leaves out trailing blanks
	for {
		c := p.next()
		switch {
		case !quoted && (c == '#' || c == ';'):
			_, p.rest, _ = strings.Cut(p.rest, "\n")
			fallthrough
		case c == '\n':
			p.Value = string(value[:end])
			return !quoted
		case !quoted && (c == ' ' || c == '\t' || c == '\r'):
			if len(value) > 0 {
				value = append(value, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c != '\\':
			value = append(value, c)
		case !p.skip("\n"):
			i := strings.IndexByte(`ntb\"`, p.next())
			if i < 0 {
				return false
			}
			value = append(value, "\n\t\b\\\""[i])
		}
		end = len(value)
	}
}

// FormatConfig writes settings in git's config syntax.
func FormatConfig(settings []Setting) []byte {
	names := strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	values := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	var out bytes.Buffer
	var last Setting
	for _, s := range settings {
		switch {
		case s.Section == last.Section && s.Subsection == last.Subsection:
		case s.Subsection == "":
			fmt.Fprintf(&out, "[%s]\n", s.Section)
		default:
			fmt.Fprintf(&out, "[%s \"%s\"]\n", s.Section, names.Replace(s.Subsection))
		}
		fmt.Fprintf(&out, "\t%s = \"%s\"\n", s.Name, values.Replace(s.Value))
		last = s
	}
	return out.Bytes()
}
