package tool

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"polycode/internal/gate"
	"polycode/internal/netguard"
	"polycode/internal/textfile"
	"polycode/internal/web"
	"polycode/redact"
)

type fetchArgs struct {
	URL    string `json:"url"`
	Offset int    `json:"offset"`
}

// badAddress is a [Refusal] that no setting lifts.
type badAddress struct{ error }

func (badAddress) Remedy() string { return "" }

// Fetch returns web_fetch. No name is looked up before the call is allowed.
func Fetch(client web.Client, r *redact.Redactor) Tool {
	return New("web_fetch", "Get a web page as Markdown. offset continues a long one.",
		`{"type":"object","properties":{"url":{"type":"string"},"offset":{"type":"integer"}},"required":["url"]}`,
		func(a fetchArgs) (Call, error) {
			target, err := client.Parse(a.URL)
			if err != nil {
				return Call{}, refuseAddress(err)
			}
			if carriesSecret(r, a.URL) {
				return Call{}, badAddress{errors.New("the URL holds a secret, which must not leave this machine; leave it out")}
			}
			return Call{Effects: gate.Effects{Host: target.Host}, Summary: target.String(), Run: func(ctx context.Context, _ Live) (Result, error) {
				page, err := client.Get(ctx, target)
				switch {
				case err != nil:
					return Result{}, refuseAddress(err)
				case page.Redirect != "":
					return Result{Text: fmt.Sprintf("HTTP %d redirects to %s\nIt was not followed; fetch that URL if you want it.", page.Status, page.Redirect)}, nil
				case page.Status/100 != 2:
					return Result{Text: fmt.Sprintf("HTTP %d\n%s", page.Status, textfile.Clip(r.String(page.Text), 2_000)), IsError: true}, nil
				}
				return part(r.String(page.Text), a.Offset)
			}}, nil
		})
}

func refuseAddress(err error) error {
	if refused, ok := errors.AsType[*netguard.Refused](err); ok {
		return badAddress{refused}
	}
	return err
}

// carriesSecret also looks at the address as a lenient server would decode it.
func carriesSecret(r *redact.Redactor, address string) bool {
	var decoded strings.Builder
	for i, piece := range strings.Split(address, "%") {
		if code, err := hex.DecodeString(piece[:min(2, len(piece))]); err == nil && i > 0 {
			piece = string(code) + piece[2*len(code):]
		} else if i > 0 {
			piece = "%" + piece
		}
		decoded.WriteString(piece)
	}
	return len(r.Find([]byte(address+"\n"+decoded.String()))) > 0
}

// part returns as much as one result holds, and says how to go on.
func part(text string, offset int) (Result, error) {
	if offset < 0 || offset > len(text) {
		return Result{}, fmt.Errorf("offset must be from 0 to %d, the page's length in bytes", len(text))
	}
	shown := textfile.Clip(text[offset:], listBudget)
	if end := offset + len(shown); end < len(text) {
		shown += fmt.Sprintf("\n\n[%d of %d bytes; go on with offset %d]", len(shown), len(text), end)
	} else if text == "" {
		shown = "The page has no text; it may need JavaScript."
	}
	return Result{Text: shown}, nil
}
