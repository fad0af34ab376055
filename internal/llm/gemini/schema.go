package gemini

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"polycode/internal/llm/wire"
)

// maxSchemaDepth is where plainSchema stops looking.
const maxSchemaDepth = 64

// plainSchema removes the keywords that Gemini refuses. A property may have such a word as its name.
func plainSchema(schema jsontext.Value, depth int) (jsontext.Value, error) {
	if depth > maxSchemaDepth {
		return schema, nil
	}
	var err error
	if schema.Kind() == '[' {
		var list []jsontext.Value
		if err := wire.Unmarshal(schema, &list); err != nil {
			return nil, err
		}
		for i := range list {
			if list[i], err = plainSchema(list[i], depth+1); err != nil {
				return nil, err
			}
		}
		return wire.Marshal(list)
	}
	members, ok := wire.ParseObject(schema)
	if !ok {
		return schema, nil
	}
	var kept wire.Object
	for _, m := range members {
		switch m.Name {
		case "$schema", "title", "examples", "format", "exclusiveMinimum", "exclusiveMaximum":
			continue
		case "const":
			kept.Set("enum", slices.Concat([]byte("["), m.Value, []byte("]")))
			continue
		case "items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not":
			m.Value, err = plainSchema(m.Value, depth+1)
		case "properties", "patternProperties", "$defs", "definitions":
			m.Value, err = plainSchemas(m.Value, depth+1)
		}
		if err != nil {
			return nil, err
		}
		if m.Name != "enum" || kept.Get("enum") == nil {
			kept = append(kept, m)
		}
	}
	return wire.Marshal(kept)
}

func plainSchemas(byName jsontext.Value, depth int) (_ jsontext.Value, err error) {
	members, _ := wire.ParseObject(byName)
	for i, m := range members {
		if members[i].Value, err = plainSchema(m.Value, depth); err != nil {
			return nil, err
		}
	}
	return wire.Marshal(members)
}
