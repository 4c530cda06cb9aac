package e2e

import (
	"slices"

	"pi-browser/core/tools"
	"pi-browser/core/wire"
)

func capabilities(s scene) {
	s.Do("capabilities", nil, "browser_console", "browser_network", "browser_webmcp")
	s.Lacks("Tab ")
	found := dataOf[struct {
		Tools       []string          `json:"tools"`
		Unsupported map[string]string `json:"unsupported"`
	}](s)
	if s.hasExtension() != (len(found.Unsupported) == 0) {
		s.Fatalf("unsupported: %v", found.Unsupported)
	}
	for _, tool := range tools.Catalog() {
		if why := found.Unsupported[tool.Name]; slices.Contains(found.Tools, tool.Name) == (why != "") {
			s.Fatalf("%s is listed as both or neither", tool.Name)
		} else if why != "" {
			s.Fails(wire.Unsupported, "capabilities", args{"enable": []string{tool.Name}}, why)
		}
	}
	s.Do("new_tab", args{"url": s.elsewhere("127.0.0.1", `<button onclick="alert(1)">Ask</button>`)})
	s.Sees("'modelContext' in document", "false")
	s.Do("capabilities", nil, "can be driven", "WebMCP is off in this browser")
	s.Fails(wire.Unsupported, "webmcp", answer("list"), "--enable-features=WebMCP")
	s.Fails(wire.Unsupported, "webmcp", pageTool("any", nil), "--enable-features=WebMCP")
	s.click("button")
	s.Do("capabilities", nil, "cannot be driven now", "alert")
}
