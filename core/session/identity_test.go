package session

import (
	"testing"

	"pi-browser/core/port"
)

func TestFamiliesAreToldApart(t *testing.T) {
	for brand, want := range map[string]string{"Google Chrome": "chrome 1", "Microsoft Edge": "edge 1", "Brave": "brave 1", "Not(A:Brand": "chromium 156"} {
		k := Browser{Host: port.Host{Brands: []port.Brand{{Brand: "Chromium", Version: "156"}, {Brand: brand, Version: "1"}}}}
		if family, version := k.family(); family+" "+version != want {
			t.Errorf("%s is taken for %s %s", brand, family, version)
		}
	}
}
