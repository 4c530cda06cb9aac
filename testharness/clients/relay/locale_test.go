package relay

import (
	"os"
	"path/filepath"
	"testing"

	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/testbrowser"
)

// Debian's Chromium has no Chinese of its own unless that is installed, so the extension is left with no other.
func TestPagesSpeakChinese(t *testing.T) {
	t.Parallel()
	dir := testbrowser.TempDir(t)
	rig.Check(t, os.CopyFS(dir, os.DirFS(rig.Dist(t, "extension"))))
	rig.Check(t, os.RemoveAll(filepath.Join(dir, "_locales", "en")))
	rig.Check(t, os.Rename(filepath.Join(dir, "_locales", "zh_CN"), filepath.Join(dir, "_locales", "en")))
	browser := rig.LaunchWith(t, chromium.Options{}, dir)
	for file, text := range map[string]string{"panel.html": "未配对", "options.html": "防护模式", "agent-window.html": "智能体在此窗口中工作"} {
		page := rig.OpenOwnPage(t, browser, file)
		page.Says(text)
		page.Await(`document.documentElement.lang == "zh-CN"`)
	}
}
