package web

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// Markdown repeats an indent on each line, a table's width on each row and the
// page's address in each link. These limits keep a small page from becoming a
// huge text.
const (
	maxNesting = 10
	maxSpan    = 16
	maxPadding = 4 // times a table's own cells
	maxBase    = 300
	maxTags    = 300_000
)

// markdown gives up when ctx ends, since the library cannot be stopped.
func markdown(ctx context.Context, page []byte, address *url.URL) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		err := errors.New("the converter failed")
		defer func() { _ = recover(); done <- err }()
		text, err = convert(page, address)
	}()
	select {
	case err := <-done:
		if err != nil {
			return "", fmt.Errorf("cannot read the page's HTML (%w); try another address", err)
		}
		return text, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// The parser copies every unclosed formatting element into each later
// paragraph, so these are parsed under another name.
var formatting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)<(/?)((?:b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)[\s/>])`)
})

const disguise = "poly-"

func convert(page []byte, address *url.URL) (string, error) {
	cut := ""
	for at, tags := 0, 0; at < len(page); at++ {
		if page[at] == '<' {
			if tags++; tags > maxTags {
				page, cut = page[:at], fmt.Sprintf("\n\n[The page was cut after %d tags.]", maxTags)
			}
		}
	}
	doc, err := html.Parse(bytes.NewReader(formatting().ReplaceAll(page, []byte("<${1}"+disguise+"$2"))))
	if err != nil {
		return "", err
	}
	title := ""
	if node := find(find(doc, "head"), "title"); node != nil {
		title = "Title: " + strings.Join(strings.Fields(dom.CollectText(node)), " ") + "\n\n"
	}
	simplify(doc, 0, new(len(page)))
	if main := find(doc, "main"); main != nil && strings.TrimSpace(dom.CollectText(main)) != "" {
		doc = main
	}
	from := url.URL{Scheme: address.Scheme, Host: address.Host, Path: address.Path}
	if len(from.String()) > maxBase {
		from = url.URL{}
	}
	c := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false)),
		table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal), table.WithNewlineBehavior(table.NewlineBehaviorPreserve)),
	))
	// The text is for reading, not for rendering, so List<T> stays as it is.
	brackets := strings.NewReplacer("&lt;", "<", "&gt;", ">")
	c.Register.TextTransformer(func(_ converter.Context, text string) string { return brackets.Replace(text) }, converter.PriorityLate)
	text, err := c.ConvertNode(doc, converter.WithDomain(from.String()))
	return title + string(text) + cut, err
}

func find(below *html.Node, name string) *html.Node {
	if below == nil {
		return nil
	}
	return dom.FindFirstNode(below, func(n *html.Node) bool { return dom.NodeName(n) == name })
}

// simplify drops what is not content, and turns what is past the limits into plain blocks.
// room is how many bytes of attributes are left, since an unclosed link is copied too.
func simplify(parent *html.Node, nesting int, room *int) {
	for _, n := range dom.AllChildElements(parent) {
		inner := nesting
		switch n.Data = strings.TrimPrefix(n.Data, disguise); n.Data {
		case "nav", "svg", "template", "dialog", "script", "style":
			parent.RemoveChild(n)
			continue
		case "p":
			if parent.Data == "td" || parent.Data == "th" { // a row is one line
				n.Data = "span"
				n.AppendChild(&html.Node{Type: html.TextNode, Data: " "})
			}
		case "blockquote", "ul", "ol", "table":
			if inner++; inner > maxNesting || n.Data == "table" && isRagged(n) {
				n.Data = "div"
			}
		}
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool {
			span, _ := strconv.Atoi(a.Val)
			*room -= len(a.Val)
			return *room < 0 || strings.HasPrefix(a.Val, "data:") || (a.Key == "colspan" || a.Key == "rowspan") && span > maxSpan
		})
		simplify(n, inner, room)
	}
}

// isRagged reports a table that would be mostly padding.
func isRagged(t *html.Node) bool {
	var rows, cells, widest int
	for n := range t.Descendants() {
		if dom.NodeName(n) == "tr" {
			width := len(dom.AllChildElements(n))
			rows, cells, widest = rows+1, cells+width, max(widest, width)
		}
	}
	return rows*widest > maxPadding*cells+100
}
