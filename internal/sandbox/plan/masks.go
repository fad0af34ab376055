package plan

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"polycode/internal/gitrepo"
	"polycode/internal/workspace"
)

// The names of the GitFiles.
const (
	configFile   = "config"
	excludesFile = "excludes"
)

// maskRules is what follows from one value of the workspace's masks.
type maskRules struct {
	rules    []Rule
	gitFiles map[string][]byte
}

func (p *Planner) abs(rel string) string { return filepath.Join(p.root, filepath.FromSlash(rel)) }

func (p *Planner) planMasks(masks *workspace.Masks) maskRules {
	var rules []Rule
	untracked := slices.Clone(masks.Links)
	for _, m := range masks.Hidden {
		r := Rule{Path: p.abs(m.Path), Dir: m.Dir, Inode: m.Inode}
		switch {
		case !m.Tracked:
			untracked = append(untracked, m.Path)
		case m.Dir:
			rules = append(rules, p.sealTracked(m)...)
		case m.Content != nil:
			r.Access, r.Content, r.Mode = Replaced, m.Content, seal(r).Mode
		default:
			r = seal(r)
		}
		// Its folder could be moved from under a deny rule, or into a .git, where no scan looks.
		rules = append(append(rules, r), p.pinParents(r.Path)...)
	}
	for _, rel := range masks.Links {
		rules = slices.Concat(rules, existing(p.abs(rel), Pinned), p.pinParents(p.abs(rel)))
	}
	settings := append(slices.Clone(p.git.user.settings),
		gitrepo.Setting{Section: "core", Name: "excludesfile", Value: p.options.GitFolder + "/" + excludesFile})
	if sealed := slices.DeleteFunc(slices.Clone(rules), func(r Rule) bool { return r.Access != Sealed }); len(sealed) > 0 {
		settleIndex(p.options.Workspace.Repo(), sealed)
		settings = append(settings,
			gitrepo.Setting{Section: "core", Name: "checkstat", Value: "minimal"},
			gitrepo.Setting{Section: "core", Name: "trustctime", Value: "false"})
	}
	return maskRules{rules, map[string][]byte{
		configFile:   gitrepo.FormatConfig(settings),
		excludesFile: slices.Concat(p.git.user.excludes, excludes(masks, untracked)),
	}}
}

//go:embed git.sh
var shimText string

// gitShim returns the script that stands in for git, if rules keep git from
// replacing files that it may track.
func (p *Planner) gitShim(rules []Rule) []byte {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
	var readable, sealed []string
	for _, r := range rules {
		switch {
		case r.Access == Hidden, r.Access == Pinned:
		case !Within(p.root, r.Path) || slices.Contains(strings.Split(r.Path[len(p.root):], separator), ".git"):
		case r.Access == Sealed:
			sealed = append(sealed, quote(r.Path))
		case r.Access == Replaced, r.Access == Frozen, r.Access == Writable && !r.Dir:
			readable = append(readable, quote(r.Path))
		}
	}
	if len(readable)+len(sealed) == 0 {
		return nil
	}
	repo := gitrepo.At(p.root)
	if repo == nil {
		return nil
	}
	values := fmt.Sprintf("folder=%s top=%s gitdir=%s readable=%s sealed=%s",
		quote(p.options.GitFolder+"/"+ShimFolder), quote(p.root), quote(repo.GitDir),
		quote(strings.Join(readable, " ")), quote(strings.Join(sealed, " ")))
	return []byte(strings.Replace(shimText, "#VALUES", values, 1))
}

// seal makes a hidden file look to git as the host's does.
func seal(r Rule) Rule {
	if info, err := os.Lstat(r.Path); err == nil {
		r.Access, r.Size, r.Time, r.Mode = Sealed, info.Size(), info.ModTime(), info.Mode()&0o100
	}
	return r
}

// sealTracked keeps the tracked files of a hidden folder from looking deleted.
func (p *Planner) sealTracked(m workspace.Mask) (rules []Rule) {
	repo := gitrepo.Find(filepath.Dir(p.abs(m.Path)))
	if repo == nil {
		return nil
	}
	index, err := repo.ReadIndex()
	inner, relErr := filepath.Rel(repo.WorkTree, p.abs(m.Path))
	if err != nil || relErr != nil {
		return nil
	}
	for _, entry := range index.Under(filepath.ToSlash(inner)) {
		file := filepath.Join(repo.WorkTree, entry.Path)
		if !Within(p.abs(m.Path), file) || slices.ContainsFunc(m.Except, func(open string) bool { return Within(p.abs(open), file) }) {
			continue
		}
		if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			rules = append(rules, seal(Rule{Path: file}))
		}
	}
	return rules
}

// settleIndex spares git from reading sealed files. It reads any file that is
// as new as its index, as after a clone, since an edit in that same second
// would not show. So do what git status would: check those files, and if all
// are unchanged, date the index later.
func settleIndex(repo *gitrepo.Repo, sealed []Rule) {
	if repo == nil {
		return
	}
	file := filepath.Join(repo.GitDir, "index")
	written, err := os.Lstat(file)
	if err != nil || !written.Mode().IsRegular() {
		return
	}
	second := written.ModTime().Truncate(time.Second)
	if !slices.ContainsFunc(sealed, func(r Rule) bool { return r.Time.Unix() == second.Unix() }) {
		return
	}
	later := second.Add(time.Second)
	time.Sleep(min(time.Until(later), time.Second))
	index, err := repo.ReadIndex()
	if err != nil {
		return
	}
	for entry := range index.All() {
		name := filepath.Join(repo.WorkTree, entry.Path)
		if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() && info.ModTime().Unix() == second.Unix() {
			if text, err := gitrepo.ReadSmall(name); err != nil || !entry.Matches(text) {
				return
			}
		}
	}
	if now, err := os.Lstat(file); err == nil && os.SameFile(written, now) {
		_ = os.Chtimes(file, time.Time{}, later) // else git reports the sealed files as changed
	}
}

// excludes returns ignore patterns for paths, each from the top of its repository.
func excludes(masks *workspace.Masks, paths []string) []byte {
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `, "\n", "?", "\r", "?")
	patterns := []byte("\n")
	for _, rel := range paths {
		inner := rel
		for _, entry := range masks.GitEntries {
			if rest, ok := strings.CutPrefix(rel, strings.TrimSuffix(entry, ".git")); ok && len(rest) < len(inner) {
				inner = rest
			}
		}
		patterns = append(patterns, "/"+literal.Replace(inner)+"\n"...)
	}
	return patterns
}

// exceptions shows what stays usable inside hidden folders.
func (p *Planner) exceptions() (rules []Rule) {
	access := Writable
	if p.options.ReadOnly {
		access = ReadOnly
	}
	for _, m := range p.masks.Hidden {
		for _, rel := range m.Except {
			rules = append(rules, existing(p.abs(rel), access)...)
		}
	}
	return rules
}

// settings freezes the project's own settings. Git may replace them, after
// which they are no longer trusted.
func (p *Planner) settings() []Rule {
	return slices.Concat(existing(p.abs("polycode.config.json"), Frozen), existing(p.abs(".mcp.json"), Frozen))
}
