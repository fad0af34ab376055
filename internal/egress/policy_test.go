package egress

import (
	"strings"
	"testing"
)

func TestCheckEntry(t *testing.T) {
	for entry := range strings.FieldsSeq("npm Go example.com Example.COM. *.example.com example.com:8443 bücher.example 9.9.9.9 2606:4700::1 127.0.0.1:5432 [::1]:80 localhost:6379 nexus:8081 *.internal:443") {
		if err := CheckEntry(entry); err != nil {
			t.Error(err)
		}
	}
	for entry, want := range map[string]string{
		"":                     "not a host name",
		"a b.com":              "not a host name",
		"a.*.com":              "not a host name",
		"https://example.com":  "no scheme",
		"10.0.0.0/8":           "range",
		"me:sesame@a.com":      "only the host",
		"*":                    "sandbox.network",
		"*.com":                "needs a domain",
		"a.com:0":              "1 to 65535",
		"a.com:https":          "1 to 65535",
		"nmp":                  "not a preset (npm, pypi",
		"localhost":            "such as localhost:5432",
		"10.0.0.5":             "needs a port",
		"169.254.169.254:80":   "metadata",
		"[::ffff:a9fe:a9fe]:1": "metadata",
	} {
		if err := CheckEntry(entry); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "sesame") {
			t.Errorf("%q: got %v, want %q", entry, err, want)
		}
	}
}
