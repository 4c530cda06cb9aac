package conditions

import (
	_ "embed" // for the list
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/emulation"

	"pi-browser/core/text/quote"
	"pi-browser/core/text/spelling"
	"pi-browser/core/wire"
)

//go:embed devices.tsv
var deviceList string

// Device is a phone, a tablet or a computer. Its sizes are in CSS pixels.
type Device struct {
	Name         string  `json:"name"`
	Width        int     `json:"width"`
	Height       int     `json:"height"`
	ScreenWidth  int     `json:"screenWidth"`
	ScreenHeight int     `json:"screenHeight"`
	PixelRatio   float64 `json:"pixelRatio"`
	Mobile       bool    `json:"mobile"` // it lays pages out by their viewport meta tag
	Touch        bool    `json:"touch"`
	UserAgent    string  `json:"userAgent"`
}

const landscape = " landscape"

func devices() (all []Device) {
	for line := range strings.Lines(deviceList) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			continue
		}
		d := Device{Name: fields[0], UserAgent: fields[2]}
		var turnedWidth, turnedHeight int
		// A test reads the whole list.
		_, _ = fmt.Sscan(fields[1], &d.Width, &d.Height, &turnedWidth, &turnedHeight, &d.ScreenWidth, &d.ScreenHeight, &d.PixelRatio, &d.Mobile, &d.Touch)
		all = append(all, d)
		if turnedWidth != 0 {
			d.Name, d.Width, d.Height, d.ScreenWidth, d.ScreenHeight = d.Name+landscape, turnedWidth, turnedHeight, d.ScreenHeight, d.ScreenWidth
			all = append(all, d)
		}
	}
	return all
}

var separators = strings.NewReplacer(" ", "", "-", "", "_", "", "(", "", ")", "")

func plainName(name string) string { return separators.Replace(strings.ToLower(name)) }

// FindDevice looks a device up by its name, whatever its case and spaces. The error lists those that may have been meant.
func FindDevice(name string) (Device, error) {
	wanted := plainName(name)
	var names []string
	for _, d := range devices() {
		if plainName(d.Name) == wanted {
			return d, nil
		}
		if !strings.HasSuffix(d.Name, landscape) {
			names = append(names, d.Name)
		}
	}
	family := strings.TrimRight(strings.TrimSuffix(wanted, plainName(landscape)), "0123456789")
	like := slices.DeleteFunc(slices.Clone(names), func(known string) bool { return !strings.Contains(plainName(known), family) })
	if near, ok := spelling.Closest(name, names); len(like) == 0 && ok {
		like = []string{near}
	} else if len(like) == 0 {
		like = names
	}
	return Device{}, wire.Errorf(wire.InvalidArgument, "There is no device %s. There are, also with \"landscape\" after the name: %s.",
		quote.String(name, 60), strings.Join(like, ", "))
}

var (
	android     = regexp.MustCompile(`Android ([\d.]+);(?: en-us;)? ([^;)]*?)(?: Build.*?)?[;)]`)
	chromeMajor = regexp.MustCompile(`Chrome/(\d+)`)
	platforms   = [][3]string{ // a word of the user agent, navigator.platform, and the platform of the client hints
		{"Android", "Linux armv81", "Android"}, {"iPhone", "iPhone", ""}, {"iPad", "iPad", ""},
		{"Windows", "Win32", "Windows"}, {"Macintosh", "MacIntel", "macOS"},
	}
)

// hints returns navigator.platform and, for a device with Chrome, its client hints. Servers trust those more than the user agent.
func (d Device) hints() (string, *emulation.UserAgentMetadata) {
	i := slices.IndexFunc(platforms, func(p [3]string) bool { return strings.Contains(d.UserAgent, p[0]) })
	if i < 0 {
		return "", nil
	}
	version := chromeMajor.FindStringSubmatch(d.UserAgent)
	if version == nil {
		return platforms[i][1], nil
	}
	hints := &emulation.UserAgentMetadata{
		Brands:   []*emulation.UserAgentBrandVersion{{Brand: "Chromium", Version: version[1]}},
		Platform: platforms[i][2], Mobile: strings.Contains(d.UserAgent, "Mobile"),
	}
	if system := android.FindStringSubmatch(d.UserAgent); system != nil {
		hints.PlatformVersion, hints.Model = system[1], system[2]
	}
	return platforms[i][1], hints
}
