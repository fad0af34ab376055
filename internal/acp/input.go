package acp

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"polycode/internal/app"
	"polycode/internal/event"
	"polycode/internal/fileurl"
	"polycode/internal/tool"
	"polycode/internal/workspace"
)

const maxImages = 20

// input makes one message of a prompt. A link stays a name, which the model may then read through the gate.
func (t *thread) input(blocks []sdk.ContentBlock) (in app.Input, err error) {
	var text, attached strings.Builder
	var images []string
	for _, b := range blocks {
		switch {
		case b.Text != nil:
			text.WriteString(b.Text.Text)
		case b.Image != nil:
			images = append(images, b.Image.Data)
		case b.ResourceLink != nil:
			name, _ := t.resourceName(b.ResourceLink.Uri)
			text.WriteString(name)
		case b.Resource != nil && b.Resource.Resource.TextResourceContents != nil:
			resource := b.Resource.Resource.TextResourceContents
			name, protected := t.resourceName(resource.Uri)
			if text.WriteString(name); protected {
				t.show(event.Notice{Message: name + " is protected, so its text was not sent"})
			} else {
				attached.WriteString("\n\nThe user attached " + name + ":\n" + block("", resource.Text))
			}
		case b.Resource != nil && b.Resource.Resource.BlobResourceContents != nil:
			resource := b.Resource.Resource.BlobResourceContents
			if name, protected := t.resourceName(resource.Uri); protected {
				return in, fmt.Errorf("%s is protected; send the message without it", name)
			}
			images = append(images, resource.Blob)
		default:
			return in, errors.New("a prompt can hold text, images and files, but no audio")
		}
	}
	if len(images) > maxImages {
		return in, fmt.Errorf("a message can hold %d images; send the rest in another", maxImages)
	}
	for _, encoded := range images {
		data, _ := base64.StdEncoding.DecodeString(encoded) // what is damaged is no image
		image, err := tool.LoadImage(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return in, fmt.Errorf("cannot attach a file: %w", err)
		}
		in.Images = append(in.Images, image)
	}
	in.Text = text.String() + attached.String()
	return in, nil
}

// resourceName spells a file as the tools take it, with any lines that the URL selects.
func (t *thread) resourceName(uri string) (name string, protected bool) {
	path := fileurl.Path(uri)
	if path == "" {
		return uri, false
	}
	rel, err := t.ws.Resolve(path)
	if err == nil {
		name = t.ws.Display(rel)
	}
	if name = cmp.Or(name, path); strings.Contains(uri, "#") {
		name += uri[strings.Index(uri, "#"):]
	}
	return name, errors.Is(err, workspace.ErrProtected) || err != nil && workspace.Protected(filepath.ToSlash(path))
}
