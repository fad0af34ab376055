// Package fileurl converts between paths and the file URLs of editors' protocols.
package fileurl

import (
	"net/url"
	"path/filepath"
	"strings"
)

// From returns the URL of an absolute path.
func From(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// Path returns the absolute path that a file URL names, or "".
func Path(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "file" || !strings.HasPrefix(u.Path, "/") {
		return ""
	}
	if drive := u.Path[1:]; filepath.VolumeName(drive) != "" {
		return filepath.Clean(drive)
	}
	return filepath.Clean(u.Path)
}
