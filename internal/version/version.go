// Package version says which release of poly this is.
package version

import (
	"runtime/debug"
	"strings"
)

// release is set by the packaging. Other builds go by their module's version.
var release string

// String returns a version such as 0.1.0.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") && !strings.HasPrefix(info.Main.Version, "v0.0.0") {
		return info.Main.Version[1:]
	}
	return "0.1.0-dev"
}
