// Falsehits counts what the redactor would replace in the text files under
// each folder that it is given. With -v it lists the hits, secrets included.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"polycode/redact"
)

func main() {
	verbose := flag.Bool("v", false, "list every hit")
	flag.Parse()
	for _, dir := range flag.Args() {
		if err := count(dir, *verbose); err != nil {
			log.Fatal(err)
		}
	}
}

func count(dir string, verbose bool) error {
	r := redact.New(nil)
	var files, size, filesHit, total int
	kinds := map[string]int{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil || bytes.IndexByte(data, 0) >= 0 {
			return err
		}
		files, size = files+1, size+len(data)
		matches := r.Find(data)
		filesHit += min(len(matches), 1)
		for i, m := range matches {
			// The lines of one key count once.
			if i > 0 && m.Kind == "private-key" && matches[i-1].Kind == m.Kind && m.Start-matches[i-1].End < 16 {
				continue
			}
			total++
			kinds[m.Kind]++
			if verbose {
				fmt.Printf("%s\t%s\t%q\t%.80q\n", m.Kind, path, data[max(m.Start-40, 0):m.Start], data[m.Start:m.End])
			}
		}
		return nil
	})
	fmt.Printf("%s: %d hits in %d of %d text files (%d MB)\n", dir, total, filesHit, files, size/1e6)
	for _, kind := range slices.Sorted(maps.Keys(kinds)) {
		fmt.Printf("  %-12s %d\n", kind, kinds[kind])
	}
	return err
}
