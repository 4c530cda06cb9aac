package call

import (
	"context"
	"fmt"
	"path"
	"strings"

	"pi-browser/core/render/screenshot"
	"pi-browser/core/text/wording"
	"pi-browser/core/wire"
)

// AttachImage makes a picture that has been saved part of the reply. A model gets the tile of that index, and is told how to get the others.
func (c *Call) AttachImage(tiles screenshot.Tiles, index int) (err error) {
	count := len(tiles.Parts)
	c.Session.KeepTiles(tiles)
	switch {
	case count == 0:
		c.Say("[The picture is too large to show]")
		return nil
	case !c.takesImage():
		c.Reply.ImageType = "image/" + tiles.Format()
		if count > 1 {
			c.Say("[A model reads it best in %d tiles, which screenshot --tile 1 to --tile %[1]d save]", count)
		}
		return nil
	}
	tile, format, err := encodeTile(tiles, index)
	if err != nil {
		return err
	}
	c.Reply.Image, c.Reply.ImageType = tile, "image/"+format
	c.describeTile(tiles, index)
	return nil
}

// SaveTile saves and shows one more tile of the session's latest picture.
func (c *Call) SaveTile(ctx context.Context, tiles screenshot.Tiles, index int, to Saving) error {
	tile, format, err := encodeTile(tiles, index)
	if err != nil {
		return err
	}
	if ending := strings.ToLower(path.Ext(to.Path)); to.Path != "" && strings.Replace(ending, "jpg", "jpeg", 1) != "."+format {
		return wire.Errorf(wire.InvalidArgument, "That tile is a %s, so its path must end in .%[1]s.", format)
	}
	saved, err := c.SaveFile(ctx, to, "tile."+format, tile)
	if err != nil {
		return err
	}
	c.Say("Part of the latest picture, as it was taken: %s", saved)
	c.describeTile(tiles, index)
	c.Reply.ImageType = "image/" + format
	if c.takesImage() {
		c.Reply.Image = tile
	}
	return nil
}

// takesImage is false for the command line, which has the file.
func (c *Call) takesImage() bool { return c.Frame.Client != wire.ClientCLI || c.Frame.Local }

func encodeTile(tiles screenshot.Tiles, index int) (tile []byte, format string, err error) {
	if index >= len(tiles.Parts) {
		return nil, "", wire.Errorf(wire.InvalidArgument, "tile is %d, but the picture has %s.", index+1, wording.Count(len(tiles.Parts), "tile"))
	}
	return tiles.Encode(index)
}

func (c *Call) describeTile(tiles screenshot.Tiles, index int) {
	count, part := len(tiles.Parts), tiles.Parts[index]
	if tiles.Scale != 1 {
		c.Say("[The image is shrunk to %.0f%%]", 100*tiles.Scale)
	}
	if count > 1 {
		how := wording.Either(c.takesImage(), `call browser_screenshot with only "tile":`, "run screenshot --tile")
		next := wording.When(index+1 < count, fmt.Sprintf(". For the next, %s %d", how, index+2))
		c.Say("[The image is tile %d of %d: %d×%d at %d,%d%s]", index+1, count, part.Dx(), part.Dy(), part.Min.X, part.Min.Y, next)
	}
}
