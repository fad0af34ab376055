// Package jsonc reads the JSON files that people write: comments, trailing
// commas and a byte order mark are fine, and a mistake is given with its line.
package jsonc

import (
	"bytes"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the largest file that Decode accepts.
const MaxSize = 1 << 20

// maxBrackets keeps the recursive parser's stack small.
const maxBrackets = 50_000

// Doc is a parsed file.
type Doc struct {
	Root    hujson.Value
	name    string
	text    []byte
	lenient bool
}

// Decode fills into, refusing unknown keys, repeated keys and wrong types. A
// file with no value in it leaves into as it is.
func Decode[T any](name string, data []byte, into *T) (*Doc, error) {
	return decode(name, data, into, false)
}

// DecodeKnown is Decode for part of a file: it passes over unknown keys.
func DecodeKnown[T any](name string, data []byte, into *T) (*Doc, error) {
	return decode(name, data, into, true)
}

func decode[T any](name string, data []byte, into *T, lenient bool) (*Doc, error) {
	if len(data) > MaxSize || bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxBrackets {
		return nil, fmt.Errorf("%s is too large; the limits are %d KiB and %d lists and objects", name, MaxSize>>10, maxBrackets)
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for i, c := range text { // else a comment would run on past a line that ends in CR alone
		if c == '\r' && !bytes.HasPrefix(text[i+1:], []byte("\n")) {
			text[i] = '\n'
		}
	}
	if !bytes.HasSuffix(text, []byte("\n")) {
		text = append(text, '\n') // a last comment needs its line end
	}
	doc := &Doc{name: name, text: text, lenient: lenient}
	if doc.Root, err = hujson.Parse(text); err != nil {
		if empty, errEmpty := hujson.Parse(append(text, "{}\n"...)); errEmpty == nil {
			doc.Root = empty
			return doc, nil
		}
		return nil, syntaxError(name, err)
	}
	if err := doc.check(&doc.Root, reflect.TypeFor[T](), ""); err != nil {
		return nil, err
	}
	standard := doc.Root.Clone()
	standard.Standardize()
	if err := json.Unmarshal(standard.Pack(), into); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return doc, nil
}

// syntaxError keeps the place and leaves out a quoted value, which may be a secret.
func syntaxError(name string, err error) error {
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
	_, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	if strings.HasPrefix(cause, "invalid literal") {
		cause = `invalid value; put text in straight double quotes, and write a backslash as \\`
	}
	return fmt.Errorf("%s:%d:%d: %s", name, line, column, cause)
}

// At gives err the place of the value that the JSON pointer names.
func (d *Doc) At(pointer string, err error) error {
	if v := d.Root.Find(pointer); v != nil {
		return d.at(v, err)
	}
	return fmt.Errorf("%s: %w", d.name, err)
}

func (d *Doc) at(v *hujson.Value, err error) error {
	before := d.text[:min(v.StartOffset, len(d.text))]
	line, column := bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n')
	return fmt.Errorf("%s:%d:%d: %w", d.name, line, column, err)
}

func (d *Doc) check(v *hujson.Value, t reflect.Type, path string) error {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if v.Value.Kind() == 'n' || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()) {
		return nil
	}
	parser, parses := reflect.New(t).Interface().(encoding.TextUnmarshaler)
	if parses {
		t = reflect.TypeFor[string]()
	}
	if want := mismatch(v, t); want != "" {
		if path == "" {
			path = "the file"
		}
		return d.at(v, fmt.Errorf("%s must be %s", path, want))
	}
	switch value := v.Value.(type) {
	case hujson.Literal:
		if parses {
			if err := parser.UnmarshalText([]byte(value.String())); err != nil {
				return d.at(v, err)
			}
		}
	case *hujson.Array:
		for i := range value.Elements {
			if err := d.check(&value.Elements[i], t.Elem(), fmt.Sprintf("%s[%d]", path, i)); err != nil {
				return err
			}
		}
	case *hujson.Object:
		return d.checkMembers(value, t, path)
	}
	return nil
}

func (d *Doc) checkMembers(object *hujson.Object, t reflect.Type, path string) error {
	seen := map[string]bool{}
	for i := range object.Members {
		member := &object.Members[i]
		key := member.Name.Value.(hujson.Literal).String()
		full := strings.TrimPrefix(path+"."+key, ".")
		if seen[key] {
			return d.at(&member.Name, fmt.Errorf("the key %q is there twice; keep one", full))
		}
		seen[key] = true
		field, known := fieldType(t, key)
		if field == nil && d.lenient {
			continue
		}
		if field == nil {
			return d.at(&member.Name, fmt.Errorf("unknown key %q; did you mean %q?", full, Nearest(key, known)))
		}
		if err := d.check(&member.Value, field, full); err != nil {
			return err
		}
	}
	return nil
}

// fieldType returns the type of a key's value, or else the keys that exist.
func fieldType(t reflect.Type, key string) (reflect.Type, []string) {
	if t.Kind() == reflect.Map {
		return t.Elem(), nil
	}
	var known []string
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		if name == key {
			return field.Type, nil
		}
		known = append(known, name)
	}
	return nil, known
}

// mismatch describes what t needs, if v is something else.
func mismatch(v *hujson.Value, t reflect.Type) string {
	var fits bool
	var want string
	switch kind := v.Value.Kind(); t.Kind() {
	case reflect.Struct, reflect.Map:
		fits, want = kind == '{', "an object in { }"
	case reflect.Slice:
		fits, want = kind == '[', "a list in [ ]"
	case reflect.String:
		fits, want = kind == '"', "text in double quotes"
	case reflect.Bool:
		fits, want = kind == 't' || kind == 'f', "true or false"
	case reflect.Float64:
		fits, want = kind == '0', "a number"
	default:
		literal, _ := v.Value.(hujson.Literal)
		_, err := strconv.Atoi(string(literal))
		fits, want = err == nil, "a whole number"
	}
	if fits {
		return ""
	}
	return want
}

// Nearest returns the known name that is fewest edits away from name.
func Nearest(name string, known []string) string {
	const longest = 64
	name = strings.ToLower(name[:min(len(name), longest)])
	best, fewest := "", -1
	for _, k := range known {
		if edits := levenshtein.ComputeDistance(name, strings.ToLower(k)); fewest < 0 || edits < fewest {
			best, fewest = k, edits
		}
	}
	return best
}
