//go:build !linux

package workspace

import "os"

// pin holds nothing: APFS and NTFS do not reuse file ids.
func (*guard) pin(string) *os.File { return nil }
