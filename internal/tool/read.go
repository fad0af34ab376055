package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"image"
	"io"

	"polycode/internal/gate"
	"polycode/internal/textfile"
)

const defaultLines = 2000

type readArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset"`
	Limit  int    `json:"limit"`
}

func (f *files) read(a readArgs) (Call, error) {
	if a.Offset < 0 || a.Limit < 0 {
		return Call{}, errors.New("offset and limit cannot be negative; offset counts lines from 1")
	}
	rel, err := f.ws.Resolve(a.Path)
	if err != nil {
		return Call{}, err
	}
	return Call{
		Effects: gate.Effects{Class: gate.Safe, Reads: []string{rel}},
		Summary: f.ws.Display(rel),
		Run: func(ctx context.Context, _ Live) (Result, error) {
			result, err := f.show(ctx, rel, max(a.Offset, 1), cmp.Or(a.Limit, defaultLines))
			if err != nil {
				return Result{}, f.explain(ctx, rel, err)
			}
			return result, nil
		},
	}, nil
}

func (f *files) show(ctx context.Context, rel string, first, count int) (Result, error) {
	file, err := f.ws.OpenResolved(rel)
	if err != nil {
		return Result{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Result{}, err
	}
	size := info.Size()
	if config, format, err := image.DecodeConfig(io.NewSectionReader(file, 0, size)); err == nil {
		return picture(io.NewSectionReader(file, 0, size), config, format)
	}
	// The hash comes first: a change during the read then counts as unseen.
	var hash maphash.Hash
	if hash.SetSeed(f.seed); size <= maxEditable {
		if _, err := io.Copy(&hash, io.LimitReader(file, size)); err != nil {
			return Result{}, err
		}
	}
	text, err := textfile.Page(ctx, file, size, f.redactor, first, count, listBudget)
	if errors.Is(err, textfile.ErrBinary) {
		err = fmt.Errorf("%w, nor a PNG, JPEG, GIF or WebP image (%d bytes); inspect it with a command", err, size)
	}
	if err == nil {
		f.remember(rel, hash.Sum64())
	}
	return Result{Text: text}, err
}
