package config

import (
	"encoding"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tailscale/hujson"

	"polycode/internal/gate"
	"polycode/internal/llm"
)

func publishedSchema(t *testing.T) *jsonschema.Resolved {
	t.Helper()
	data, err := os.ReadFile("../../docs/config.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(data, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(&jsonschema.ResolveOptions{ValidateDefaults: true})
	if err != nil {
		t.Fatal(err)
	}
	return resolved
}

func TestSchemaHasEveryKeyAndNoOther(t *testing.T) {
	root := publishedSchema(t).Schema()
	types := map[reflect.Kind]string{
		reflect.String: "string", reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "number",
		reflect.Slice: "array", reflect.Map: "object", reflect.Struct: "object",
	}
	seen := map[string]bool{}
	var compare func(path string, goType reflect.Type, s *jsonschema.Schema)
	compare = func(path string, goType reflect.Type, s *jsonschema.Schema) {
		if seen[s.Ref+goType.String()] {
			return
		}
		if s.Ref != "" {
			seen[s.Ref+goType.String()] = true
			s = root.Definitions[strings.TrimPrefix(s.Ref, "#/definitions/")]
		}
		if goType.Kind() == reflect.Pointer {
			goType = goType.Elem()
		}
		kind := goType.Kind()
		if reflect.PointerTo(goType).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) {
			kind = reflect.String
		}
		keys := map[string]reflect.Type{}
		switch {
		case s.Type != types[kind]:
			t.Errorf("%s is of type %q in the schema, and %s in Go", path, s.Type, goType)
			return
		case kind == reflect.Slice:
			compare(path+"[]", goType.Elem(), s.Items)
			return
		case path == "/hooks":
			for _, name := range HookEvents {
				keys[name] = goType.Elem()
			}
		case kind == reflect.Map:
			compare(path+"/*", goType.Elem(), s.AdditionalProperties)
			return
		case kind == reflect.Struct:
			for field := range goType.Fields() {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				keys[name] = field.Type
			}
			delete(keys, "-")
		default:
			return
		}
		if got, want := slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(maps.Keys(keys)); !slices.Equal(got, want) {
			t.Errorf("%s/ has %v in docs/config.schema.json, and %v in Go", path, got, want)
			return
		}
		if s.AdditionalProperties == nil || s.AdditionalProperties.Not == nil {
			t.Errorf("%s/ takes unknown keys", path)
		}
		for key, property := range s.Properties {
			if property.Description == "" {
				t.Errorf("%s/%s has no description", path, key)
			}
			compare(path+"/"+key, keys[key], property)
		}
	}
	compare("", reflect.TypeFor[Config](), root)

	for key, want := range map[string]string{"mode": fmt.Sprint(gate.Modes), "effort": fmt.Sprint(llm.Efforts)} {
		if got := fmt.Sprint(root.Properties[key].Enum); got != want {
			t.Errorf("%s is one of %s in the schema, and of %s in Go", key, got, want)
		}
	}
}

// verdicts returns what the schema and poly each say of a config.
func verdicts(t *testing.T, schema *jsonschema.Resolved, text string) (ofSchema, ofPoly error) {
	t.Helper()
	var value any
	standard, err := hujson.Standardize([]byte(text))
	if err == nil {
		err = json.Unmarshal(standard, &value)
	}
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	c, _, err := parse(UserFile, []byte(text))
	if err == nil {
		_, err = c.Hosted.Resolve()
	}
	return schema.Validate(value), err
}

func TestSchemaDrawsTheSameLinesAsPoly(t *testing.T) {
	schema := publishedSchema(t)
	for _, c := range []struct{ frame, good, bad string }{
		{`{%s: "a:b"}`, `"model"`, `"modelName"`},
		{`{"model": %s}`, `"ollama:qwen3:8b"`, `"qwen3"`},
		{`{"tiers": {"long": %s}}`, `"a:b"`, `"a:"`},
		{`{"mode": %s}`, `"acceptEdits"`, `"edits"`},
		{`{"profile": %s}`, `"company"`, `"home"`},
		{`{"permissions": {"deny": [%s]}}`, `"Bash(rm *)", "mcp__db__*", "task"`, `"Bash(rm *"`},
		{`{"sandbox": {"kind": %s}}`, `"native"`, `"none"`},
		{`{"sandbox": {"kind": %s}}`, `"docker"`, `"podman"`},
		{`{"sandbox": {"kind": %s}}`, `"local"`, `1`},
		{`{"sandbox": {"ports": [%s]}}`, `65535`, `65536`},
		{`{"sandbox": {"ports": [%s]}}`, `1`, `0`},
		{`{"sandbox": {"read": [%s]}}`, `"~/a"`, `""`},
		{`{"sandbox": {"memory": %s}}`, `"1.5GB"`, `"lots"`},
		{`{"sandbox": {"memory": %s}}`, `"512m"`, `"0m"`},
		{`{"hooks": {%s: []}}`, `"Stop"`, `"Stopped"`},
		{`{"hooks": {"Stop": [{%s: "x"}]}}`, `"command"`, `"matcher"`},
		{`{"hooks": {"Stop": [{"command": "x", "timeout": %s}]}}`, `3600`, `3601`},
		{`{"hooks": {"Stop": [{"hooks": [{"command": "x", "type": %s}]}]}}`, `"command"`, `"prompt"`},
		{`{"hooks": {"Stop": [{"hooks": [{"command": "x"%s}]}]}}`, ``, `, "matcher": "x"`},
		{`{"hooks": {"Stop": [{"hooks": []%s}]}}`, ``, `, "command": "x"`},
		{`{"statusLine": {"command": "x"%s}}`, ``, `, "template": "x"`},
		{`{"hosted": {"turnSeconds": %s}}`, `86400`, `86401`},
		{`{"hosted": {"idleSeconds": %s}}`, `86400`, `86401`},
		{`{"hosted": {"rateLimit": {"windowSeconds": %s}}}`, `86400`, `86401`},
		{`{"hosted": {"rateLimit": {"requests": %s}}}`, `1000000000`, `1000000001`},
		{`{"hosted": {"rateLimit": {"concurrent": %s}}}`, `1`, `-1`},
		{`{"hosted": {"dailySpendUSD": %s}}`, `0.5`, `-0.5`},
		{`{"hosted": {"allowHosts": [%s]}}`, `"a.example"`, `"a.example:80"`},
		{`{"hosted": {"allowOrigins": [%s]}}`, `"https://a.example:8443"`, `"https://a.example/"`},
	} {
		for value, valid := range map[string]bool{c.good: true, c.bad: false} {
			text := fmt.Sprintf(c.frame, value)
			if ofSchema, ofPoly := verdicts(t, schema, text); (ofSchema == nil) != valid || (ofPoly == nil) != valid {
				t.Errorf("%s: want valid = %v\nschema: %v\npoly: %v", text, valid, ofSchema, ofPoly)
			}
		}
	}
}

// An example is a config if its first key is one of config.json's.
func TestSchemaAcceptsTheDocsExamples(t *testing.T) {
	schema := publishedSchema(t)
	pages, _ := filepath.Glob("../../docs/*.md")
	example := regexp.MustCompile("(?s)(?:```jsonc?|<<'EOF')\n\\s*(\\{\\s*\"([^\"]+)\".*?)(?:```|EOF\n)")
	found := 0
	for _, page := range append(pages, "../../README.md") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range example.FindAllStringSubmatch(string(text), -1) {
			if schema.Schema().Properties[match[2]] == nil {
				continue
			}
			found++
			if ofSchema, ofPoly := verdicts(t, schema, match[1]); ofSchema != nil || ofPoly != nil {
				t.Errorf("%s: %s\nschema: %v\npoly: %v", page, match[1], ofSchema, ofPoly)
			}
		}
	}
	if found < 8 {
		t.Errorf("found only %d examples", found)
	}
}
