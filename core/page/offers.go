package page

import (
	"maps"
	"slices"

	"github.com/chromedp/cdproto/cdp"

	"pi-browser/core/wire"
)

const maxFrameTools = 1000

// Tool is one that a page offers to agents through WebMCP. All of it is the page's own word.
type Tool struct {
	Name        string       `json:"name"`
	Description string       `json:"description"`
	InputSchema wire.RawJSON `json:"inputSchema,omitzero"`
	Annotations struct {
		ReadOnly      bool `json:"readOnly,omitzero"`
		Consequential bool `json:"consequential,omitzero"`
		Autosubmit    bool `json:"autosubmit,omitzero"`
	} `json:"annotations,omitzero"`
	ID    string `json:"-"` // empty in a browser that knows tools only by name
	Frame string `json:"frameId"`
	Form  int    `json:"backendNodeId,omitzero"` // of the form that declares it, if one does
}

// WaitsForSubmit reports whether calling the tool only fills in a form.
func (t Tool) WaitsForSubmit() bool { return t.Form != 0 && !t.Annotations.Autosubmit }

type toolsEvent struct {
	Tools []struct {
		Tool
		ToolID string `json:"toolId"`
	} `json:"tools"`
}

func (p *Page) onToolsAdded(_ string, e toolsEvent) {
	for _, tool := range e.Tools {
		if f := p.frames[cdp.FrameID(tool.Frame)]; f != nil && len(f.tools) < maxFrameTools {
			tool.ID = tool.ToolID
			f.tools[tool.Name] = tool.Tool
		}
	}
}

func (p *Page) onToolsRemoved(_ string, e toolsEvent) {
	for _, tool := range e.Tools {
		if f := p.frames[cdp.FrameID(tool.Frame)]; f != nil {
			delete(f.tools, tool.Name)
		}
	}
}

// Tools returns those of every frame that the browser has told of, in no order.
func (p *Page) Tools() (tools []Tool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, f := range p.frames {
		tools = slices.AppendSeq(tools, maps.Values(f.tools))
	}
	return tools
}
