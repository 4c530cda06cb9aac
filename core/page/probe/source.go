package probe

import (
	"embed"
	"fmt"
	"hash/crc32"
	"io/fs"
	"strings"
	"sync"
)

//go:embed js/*.js
var modules embed.FS

// script is the probe as one expression, and the name of the world it lives in.
// A world outlives the debugger's attachment, and so do the ids kept there; its
// name holds a checksum, so that a newer core does not meet an older probe.
var script = sync.OnceValues(func() (expression, world string) {
	var body strings.Builder
	var exports []string
	names, _ := fs.Glob(modules, "js/*.js") // the pattern is well-formed
	for _, name := range names {
		source, _ := modules.ReadFile(name) // Glob has just listed it
		exports = append(exports, link(&body, string(source))...)
	}
	expression = fmt.Sprintf("globalThis.probe ??= (() => {\n%sreturn {%s};\n})(); probe.forgetPaint(); probe.watchInput(); probe", &body, strings.Join(exports, ","))
	return expression, fmt.Sprintf("pi-browser %08x", crc32.ChecksumIEEE([]byte(expression)))
})

// link appends a module without its imports and comments, and returns the functions it exports.
// All modules share one scope: their top-level names must differ, and none may use another while it loads.
func link(body *strings.Builder, source string) (exports []string) {
	importing := false
	for line := range strings.Lines(source) {
		code := strings.TrimSpace(line)
		if importing = importing || strings.HasPrefix(line, "import "); importing {
			importing = !strings.HasSuffix(code, ";")
			continue
		}
		if code == "" || isComment(code) {
			continue
		}
		if declaration, exported := strings.CutPrefix(line, "export "); exported {
			code = strings.TrimSpace(declaration)
			if signature, ok := strings.CutPrefix(strings.TrimPrefix(code, "async "), "function "); ok {
				name, _, _ := strings.Cut(signature, "(")
				exports = append(exports, name)
			}
		}
		body.WriteString(code + "\n")
	}
	return exports
}

func isComment(code string) bool {
	if strings.HasPrefix(code, "/**") {
		_, rest, _ := strings.Cut(code, "*/")
		return rest == ""
	}
	return strings.HasPrefix(code, "//") || code == "*" || code == "*/" || strings.HasPrefix(code, "* ")
}
