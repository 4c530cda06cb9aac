package mcp

import (
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"pi-browser/core/text/quote"
	"pi-browser/core/wire"
)

// ReplyKey is where a result's _meta has what programs read. As structured content, clients would show that to the model in place of the text.
const ReplyKey = "pi-browser/reply"

// Clients hang up on a message of over 10 MiB, which ends the session. With these limits none gets that large.
const (
	maxImage = 3_750_000 // 5 MB in base64, which is also the most that some models take
	maxData  = 1 << 20
	maxText  = 3_000_000 // bytes of JSON, in which a character takes up to six
)

func result(reply wire.Reply) *sdk.CallToolResult {
	text := &sdk.TextContent{Text: reply.Text}
	if written, _ := json.Marshal(reply.Text); len(written) > maxText {
		text.Text = quote.Cut(reply.Text, maxText/6) + "\n[Cut, since MCP clients take no more at once. Ask for less.]"
	}
	content := []sdk.Content{text}
	if len(reply.Image) > maxImage {
		text.Text += "\n[The picture is too large to show here. Take it again with format jpeg, or of a smaller part.]"
	} else if len(reply.Image) > 0 {
		content = append(content, &sdk.ImageContent{Data: reply.Image, MIMEType: reply.ImageType})
	}
	reply.Text = ""
	if data, _ := json.Marshal(json.RawMessage(reply.Data)); len(data) > maxData { // as the library will write it
		reply.Data = nil
		text.Text += "\n[The data for programs is too large, and is left out of _meta.]"
	}
	return &sdk.CallToolResult{Content: content, IsError: !reply.OK, Meta: sdk.Meta{ReplyKey: json.RawMessage(wire.JSON(reply))}}
}
