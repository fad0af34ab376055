package wire

import (
	"bytes"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"polycode/internal/llm"
)

// Object is a JSON object that keeps its order, which guides a model through a schema.
type Object []Member

// Member is an entry of an Object.
type Member struct {
	Name  string
	Value jsontext.Value
}

// ParseObject returns false for anything but a valid object.
func ParseObject(data []byte) (Object, bool) {
	d := jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if open, err := d.ReadToken(); err != nil || open.Kind() != '{' {
		return nil, false
	}
	var o Object
	for d.PeekKind() != '}' {
		token, err := d.ReadToken()
		if err != nil {
			return nil, false
		}
		name := token.String()
		value, err := d.ReadValue()
		if err != nil {
			return nil, false
		}
		o = append(o, Member{name, value.Clone()})
	}
	return o, true
}

// Get returns a member's value, or nil.
func (o Object) Get(name string) jsontext.Value {
	if at := o.index(name); at >= 0 {
		return o[at].Value
	}
	return nil
}

// Set replaces a member, or adds it.
func (o *Object) Set(name string, value []byte) {
	if at := o.index(name); at >= 0 {
		(*o)[at].Value = value
	} else {
		*o = append(*o, Member{name, value})
	}
}

func (o Object) index(name string) int {
	return slices.IndexFunc(o, func(m Member) bool { return m.Name == name })
}

// MarshalJSONTo writes the members in order.
func (o Object) MarshalJSONTo(e *jsontext.Encoder) error {
	if err := e.WriteToken(jsontext.BeginObject); err != nil {
		return err
	}
	for _, m := range o {
		if err := e.WriteToken(jsontext.String(m.Name)); err != nil {
			return err
		}
		if err := e.WriteValue(m.Value); err != nil {
			return err
		}
	}
	return e.WriteToken(jsontext.EndObject)
}

// portableTools gives every schema the top level that providers demand, since
// they refuse a whole request over one tool: an object with properties, and no
// alternatives. The alternatives' properties become optional ones.
func portableTools(specs []llm.ToolSpec) ([]llm.ToolSpec, error) {
	specs = slices.Clone(specs)
	for i, spec := range specs {
		schema, _ := ParseObject(spec.Schema)
		properties, _ := ParseObject(schema.Get("properties"))
		schema = slices.DeleteFunc(schema, func(m Member) bool {
			if m.Name != "anyOf" && m.Name != "oneOf" && m.Name != "allOf" {
				return m.Name == "enum" || m.Name == "not"
			}
			for _, alternative := range StateOf[[]jsontext.Value](m.Value) {
				members, _ := ParseObject(alternative)
				more, _ := ParseObject(members.Get("properties"))
				properties = append(properties, slices.DeleteFunc(more, func(p Member) bool { return properties.index(p.Name) >= 0 })...)
			}
			return true
		})
		merged, err := Marshal(properties)
		if err != nil {
			return nil, err
		}
		schema.Set("type", []byte(`"object"`))
		schema.Set("properties", merged)
		if specs[i].Schema, err = Marshal(schema); err != nil {
			return nil, err
		}
	}
	return specs, nil
}
