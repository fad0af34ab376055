package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"polycode/internal/llm"
	"polycode/internal/sandbox/plan"
	"polycode/internal/tool"
	"polycode/internal/workspace"
)

// maxImages is how many one message may name.
const maxImages = 20

// imageName matches a path in quotes, or one with its spaces escaped, as terminals write a dropped file.
var imageName = sync.OnceValue(func() *regexp.Regexp {
	const extension = `\.(?i:png|jpe?g|gif|webp)`
	return regexp.MustCompile(`'([^'\n]+` + extension + `)'|"([^"\n]+` + extension + `)"|((?:\\ |[^\s'"(])+` + extension + `)\b`)
})

// Attach loads the images that the user's own text names, by path or @path.
// They may lie outside the project. A name that is no file is only text, and
// so, with a remark, is a bare relative one that cannot be attached.
func (a *App) Attach(text string) (Input, error) {
	in := Input{Text: text}
	var seen []string
	for _, match := range imageName().FindAllStringSubmatch(text, -1) {
		name, marked := strings.CutPrefix(match[1]+match[2]+strings.ReplaceAll(match[3], `\ `, " "), "@")
		path := plan.Expand(name, a.Workspace.Dir())
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || slices.Contains(seen, path) {
			continue
		}
		seen = append(seen, path)
		picture, err := llm.Image{}, fmt.Errorf("a message takes %d images; send the rest in another", maxImages)
		if len(in.Images) < maxImages {
			picture, err = a.loadImage(path, info.Size())
		}
		switch {
		case err == nil:
			in.Images = append(in.Images, picture)
		case marked || !filepath.IsLocal(name) || strings.HasPrefix(name, "~"):
			return Input{}, fmt.Errorf("cannot attach %s: %w", name, err)
		default: // the task may be to mend that very file
			in.Text += fmt.Sprintf("\n[%s is not attached: %v]", name, err)
		}
	}
	return in, nil
}

func (a *App) loadImage(path string, size int64) (llm.Image, error) {
	file, err := a.Workspace.Open(path)
	// A link in the project does not lead out of it, even here.
	if errors.Is(err, workspace.ErrOutside) && !plan.Within(a.Workspace.Root(), path) {
		file, err = os.Open(path)
	}
	if err != nil {
		return llm.Image{}, err
	}
	defer file.Close()
	return tool.LoadImage(file, size)
}
