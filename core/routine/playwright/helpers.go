package playwright

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Each declaration in these files is exported, and has a doc comment after an empty line.
//
//go:embed helpers/*.ts
var helperFiles embed.FS

// helper is one declaration.
type helper struct {
	name, source string
	words        []string // the names that its code mentions
}

// library is all that the files declare, and import from packages.
type library struct {
	helpers []helper
	imports map[string][]string // by package, as in "type Page"
}

var (
	declared = regexp.MustCompile(`(?m)^export (?:async )?(?:function|const|type) (\w+)`)
	imported = regexp.MustCompile(`import \{([^}]*)\} from "([^."][^"]*)"`)
	// The group is a name. The other choices skip comments, strings and members.
	token = regexp.MustCompile(`/\*\*.*|// .*|"(?:[^"\\\n]|\\.)*"|\.\.\.|\.\w+|(\w+)`)
)

var loadLibrary = sync.OnceValue(func() library {
	l := library{imports: map[string][]string{}}
	names, _ := fs.Glob(helperFiles, "helpers/*.ts") // they are embedded
	for _, name := range names {
		content, _ := helperFiles.ReadFile(name)
		blocks := strings.Split(string(content), "\n\n/**")
		for _, found := range imported.FindAllStringSubmatch(blocks[0], -1) {
			for item := range strings.SplitSeq(found[1], ",") {
				l.imports[found[2]] = append(l.imports[found[2]], strings.TrimSpace(item))
			}
		}
		for _, block := range blocks[1:] {
			h := helper{name: declared.FindStringSubmatch(block)[1], source: strings.TrimSpace("/**" + strings.Replace(block, "\nexport ", "\n", 1))}
			for _, found := range token.FindAllStringSubmatch(h.source, -1) {
				h.words = append(h.words, found[1])
			}
			l.helpers = append(l.helpers, h)
		}
	}
	return l
})

// helpersFor returns the source of the called helpers and of those that they use, and the imports for them.
func helpersFor(called map[string]bool) (imports, source string) {
	l, needed := loadLibrary(), map[string]bool{"test": true, "expect": true, "Page": true}
	var need func(name string)
	need = func(name string) {
		if needed[name] {
			return
		}
		needed[name] = true
		if i := slices.IndexFunc(l.helpers, func(h helper) bool { return h.name == name }); i >= 0 {
			for _, word := range l.helpers[i].words {
				need(word)
			}
		}
	}
	for name := range called {
		need(name)
	}
	var sources []string
	for _, h := range l.helpers {
		if needed[h.name] && h.name != "PATIENCE" { // the test sets that itself
			sources = append(sources, h.source)
		}
	}
	for _, module := range slices.Sorted(maps.Keys(l.imports)) {
		items := slices.DeleteFunc(slices.Clone(l.imports[module]), func(item string) bool { return !needed[strings.TrimPrefix(item, "type ")] })
		slices.Sort(items)
		if len(items) > 0 {
			imports += fmt.Sprintf("import { %s } from %q;\n", strings.Join(slices.Compact(items), ", "), module)
		}
	}
	return imports, strings.Join(sources, "\n\n") + "\n"
}
