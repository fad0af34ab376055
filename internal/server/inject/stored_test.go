package inject

import (
	"encoding/json"
	"os"
	"testing"
)

// The fixture is a project after a crash between a batch's two renames.
func TestVersion1JournalSettles(t *testing.T) {
	f := setUp(t)
	var journal struct {
		Committed string
		Files     map[string]string
	}
	data, err := os.ReadFile("testdata/journal-v1.json")
	f.must(err)
	f.must(json.Unmarshal(data, &journal))
	for name, content := range journal.Files {
		f.Write(name, content)
	}
	f.saved.Batch = journal.Committed
	f.want("new")
	if backup := f.Read(".polycode/injected/" + journal.Committed + "/.env"); backup != "old" {
		t.Errorf("the backup holds %q", backup)
	}
}
