package lsp

import (
	"cmp"
	"encoding/json"
	"strings"
)

// capabilities offers no way to change a file or run a command.
const capabilities = `{
"workspace":{"configuration":true,"workspaceFolders":true,"didChangeWatchedFiles":{"dynamicRegistration":true}},
"textDocument":{"synchronization":{"didSave":true},"publishDiagnostics":{"versionSupport":true},
"hover":{"contentFormat":["markdown","plaintext"]},"documentSymbol":{"hierarchicalDocumentSymbolSupport":true}}}`

type initializeParams struct {
	ProcessID    *int            `json:"processId"` // null: ours means nothing in the sandbox
	RootURI      string          `json:"rootUri"`
	Folders      []folder        `json:"workspaceFolders"`
	Capabilities json.RawMessage `json:"capabilities"`
	Options      json.RawMessage `json:"initializationOptions,omitempty"`
}

type initializeResult struct {
	Capabilities struct{ ExecuteCommandProvider struct{ Commands []string } }
}

type folder struct {
	URI  string `json:"uri"`
	Name string `json:"name"`
}

// position counts lines from 0, and characters in UTF-16 units.
type position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

type span struct{ Start position }

type location struct {
	URI   string
	Range span
}

type textDocument struct {
	URI        string  `json:"uri"`
	LanguageID string  `json:"languageId,omitempty"`
	Version    int     `json:"version,omitempty"`
	Text       *string `json:"text,omitempty"`
}

// documentParams serves every message about one document.
type documentParams struct {
	TextDocument textDocument      `json:"textDocument"`
	Changes      []contentChange   `json:"contentChanges,omitempty"`
	Position     *position         `json:"position,omitempty"`
	Context      *referenceContext `json:"context,omitempty"`
}

type contentChange struct {
	Text string `json:"text"`
}

type referenceContext struct {
	IncludeDeclaration bool `json:"includeDeclaration"`
}

type fileEvent struct {
	URI  string `json:"uri"`
	Type int    `json:"type"`
}

// The types of a fileEvent.
const (
	created = iota + 1
	changed
	deleted
)

type diagnostic struct {
	Range    span
	Severity int // 1 is an error and 2 a warning
	Message  string
}

// symbol is a DocumentSymbol, or with a Location a SymbolInformation.
type symbol struct {
	Name, Detail   string
	Kind           int
	Location       location
	SelectionRange span
	Children       []symbol
}

func (s symbol) kind() string {
	kinds := strings.Fields(`file module namespace package class method property field constructor enum interface function
		variable constant string number boolean array object key null member struct event operator type`)
	if s.Kind < 1 || s.Kind > len(kinds) {
		return "symbol"
	}
	return kinds[s.Kind-1]
}

// list is what the protocol allows as one value or as several.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' && string(data) != "null" {
		data = []byte("[" + string(data) + "]")
	}
	return json.Unmarshal(data, (*[]T)(l))
}

// markup is a string, or an object that holds one.
type markup string

func (m *markup) UnmarshalJSON(data []byte) error {
	var text string
	var object struct{ Value string }
	err := json.Unmarshal(data, &text)
	if err != nil {
		err = json.Unmarshal(data, &object)
	}
	*m = markup(cmp.Or(text, object.Value))
	return err
}
