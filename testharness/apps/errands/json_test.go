//go:build apps

package errands

import "strings"

// pluck keeps some fields of a JSON object, or of each in a list. A field may be a path with dots.
func pluck(value any, fields ...string) any {
	kept := []any{}
	if list, ok := value.([]any); ok {
		for _, item := range list {
			kept = append(kept, pluck(item, fields...))
		}
		return kept
	}
	for _, field := range fields {
		kept = append(kept, valueAt(value, field))
	}
	return kept
}

func valueAt(value any, path string) any {
	switch value := value.(type) {
	case []any:
		values := []any{}
		for _, item := range value {
			values = append(values, valueAt(item, path))
		}
		return values
	case map[string]any:
		name, rest, _ := strings.Cut(path, ".")
		return valueAt(value[name], rest)
	}
	return value
}
