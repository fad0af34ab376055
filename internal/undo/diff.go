package undo

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// maxDiff is the size at which Diff stops showing content.
const maxDiff = 4 << 20

// Diff returns what a conversation's turns have changed and not undone, as a
// unified diff. It is not redacted.
func (s *Store) Diff(ctx context.Context, conversation string) (string, error) {
	lock, err := s.share(ctx)
	if err != nil {
		return "", err
	}
	defer lock.Close()
	turns, err := s.turnsOf(conversation, false)
	if err != nil {
		return "", err
	}
	sum := turn{changes: map[rawPath]change{}}
	for _, t := range turns {
		sum.add(t.sorted())
	}
	var diff strings.Builder
	for _, c := range sum.sorted() {
		switch rel := string(c.Path); {
		case ctx.Err() != nil:
			return "", ctx.Err()
		case !c.covered():
		case c.Before.Kind == unsaved || c.After.Kind == unsaved || diff.Len() > maxDiff:
			a, b := labels(rel)
			fmt.Fprintf(&diff, "diff --git %s %s\nFiles %[1]s and %[2]s differ\n", a, b)
		default:
			before, err := s.version(c.Before)
			after, afterErr := s.version(c.After)
			if err != nil || afterErr != nil {
				return "", fmt.Errorf("%s: %w", rel, errMissing)
			}
			diff.WriteString(Unified(rel, before, after))
		}
	}
	return diff.String(), nil
}

func (s *Store) version(st state) (*Version, error) {
	if !st.hasContent() {
		return nil, nil
	}
	data, err := s.log.get(st.Digest)
	if st.Kind == link {
		st.Mode = fs.ModeSymlink
	}
	return &Version{st.Mode, data}, err
}

// A Version is a file's content or a link's target.
type Version struct {
	Mode fs.FileMode
	Data []byte
}

func (v *Version) gitMode() string {
	switch {
	case v.Mode&fs.ModeSymlink != 0:
		return "120000"
	case v.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// Unified returns the change to one path in the form that `git apply` takes, or
// nothing if git would see none. A nil version is absent. Of a binary file it
// only says that it differs.
func Unified(rel string, before, after *Version) string {
	a, b := labels(rel)
	header := "diff --git " + a + " " + b + "\n"
	var modes string
	switch {
	case before == nil && after == nil:
		return ""
	case before == nil:
		modes, a, before = "new file mode "+after.gitMode()+"\n", "/dev/null", new(Version)
	case after == nil:
		modes, b, after = "deleted file mode "+before.gitMode()+"\n", "/dev/null", new(Version)
	case before.Mode.Type() != after.Mode.Type():
		return Unified(rel, before, nil) + Unified(rel, nil, after)
	case before.gitMode() != after.gitMode():
		modes = "old mode " + before.gitMode() + "\nnew mode " + after.gitMode() + "\n"
	}
	switch same := bytes.Equal(before.Data, after.Data); {
	case same && modes == "":
		return ""
	case same:
		return header + modes
	case bytes.IndexByte(before.Data, 0) >= 0 || bytes.IndexByte(after.Data, 0) >= 0:
		return header + modes + "Binary files " + a + " and " + b + " differ\n"
	}
	return header + modes + udiff.Unified(a, b, string(before.Data), string(after.Data))
}

func labels(rel string) (a, b string) { return gitQuote("a/" + rel), gitQuote("b/" + rel) }

// gitQuote quotes an odd name with the octal escapes that git reads.
func gitQuote(name string) string {
	if quoteOdd(name) == name {
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}
