// Package page is the hosted server's web page. The files are served as they
// are written; tsconfig.json only checks their types.
package page

import (
	"embed"
	"mime"
	"net/http"
	"path"
	"strings"
)

//go:embed index.html static
var files embed.FS

// policy allows only the page's own files, and no string to become markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// Serve answers for "/" and for a file under "/static/". It reports whether
// there is such a file.
func Serve(w http.ResponseWriter, r *http.Request) bool {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = "index.html"
	}
	content, err := files.ReadFile(name)
	if err != nil {
		return false
	}
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	_, _ = w.Write(content)
	return true
}
