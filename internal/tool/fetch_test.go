package tool

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"polycode/internal/web"
	"polycode/redact"
)

func TestFetchSpecIsSmall(t *testing.T) {
	if spec, _ := json.Marshal(Fetch(web.Client{}, redact.New(nil)).Spec); len(spec) > 230 {
		t.Errorf("%d bytes", len(spec))
	}
}

func TestFetchGivesALongPageInParts(t *testing.T) {
	page, whole := "x"+strings.Repeat("né ", 40_000), ""
	for offset := 0; ; {
		result, err := part(page, offset)
		text, note, more := strings.Cut(result.Text, "\n\n[")
		if whole += text; err != nil || len(result.Text) > MaxOutput {
			t.Fatalf("%d bytes, %v", len(result.Text), err)
		}
		if !more {
			break
		}
		if _, err := fmt.Sscanf(note[strings.Index(note, "offset"):], "offset %d", &offset); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := part(page, len(page)+1); whole != page || err == nil {
		t.Errorf("got %d of %d bytes; past the end: %v", len(whole), len(page), err)
	}
}
