package relay

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"pi-browser/core/wire"
	"pi-browser/relay/host/chromium"
	"pi-browser/testharness/rig"
	"pi-browser/testharness/rig/site"
	"pi-browser/testharness/rig/testbrowser"
)

// Debian's Chromium has no Chinese of its own unless that is installed, so the extension is left with no other.
func TestPagesSpeakChinese(t *testing.T) {
	t.Parallel()
	r, dir := &rig.Rig{Home: rig.NewHome(t), Site: site.New(t)}, testbrowser.TempDir(t)
	rig.Check(t, os.CopyFS(dir, os.DirFS(r.Setup(t))))
	rig.Check(t, os.RemoveAll(filepath.Join(dir, "_locales", "en")))
	rig.Check(t, os.Rename(filepath.Join(dir, "_locales", "zh_CN"), filepath.Join(dir, "_locales", "en")))
	r.Browser = rig.LaunchWith(t, chromium.Options{}, dir)
	r.AwaitBrowsers(t, 1)
	rig.LocalValue[any](t, r.Browser, "guard.set", rig.Args{"guarded": true})
	a := r.Agent(t)
	a.Do(wire.Configure, rig.Args{"profile": "工作"})
	a.Do("session", rig.Args{"action": "name", "name": "采购"})
	a.Fails(wire.NoTab, "snapshot", nil)
	a.Do("new_tab", nil)
	a.Open(`<title>商店</title><p>¥48 <button>立即购买</button><input aria-label=卡号 autocomplete=cc-number>`)
	a.Do("locator", rig.Args{"target": "p", "action": "innerText"})
	a.Do("download", rig.Args{"action": "list"})
	a.Fails(wire.ConfirmationRequired, "fill", rig.Args{"target": "input", "text": "4"})
	a.Do("confirm", rig.Args{"id": a.Last.Error.ID, "action": "deny"})
	a.Fails(wire.ConfirmationRequired, "click", rig.Args{"target": "button"})

	// What is left is names: the product's, a site's, a browser's id, and the time of day, which is in the browser's own language.
	names := regexp.MustCompile(`pi-browser|\bPi\b|app\.test|\b[AP]M\b|\b[A-Z][a-z]{2} \d+,|` + r.AwaitBrowsers(t, 1)[0].BrowserID)
	onlyChinese := func(page rig.OwnPage, texts ...string) {
		t.Helper()
		page.Says(texts...)
		page.Await(`document.documentElement.lang == "zh-CN"`)
		if english := regexp.MustCompile(`[A-Za-z_]+`).FindAllString(names.ReplaceAllString(page.Text(), ""), -1); english != nil {
			t.Errorf("the page says %q in:\n%s", english, page.Text())
		}
	}
	onlyChinese(rig.OpenOwnPage(t, r.Browser, "options.html"), "防护模式", `文本框 "卡号"`)
	onlyChinese(rig.OpenOwnPage(t, r.Browser, "agent-window.html"), "智能体在此窗口中工作")
	panel := rig.OpenOwnPage(t, r.Browser, "panel.html")
	panel.Click("展开")
	bad := filepath.Join(t.TempDir(), "bad.json")
	rig.Check(t, os.WriteFile(bad, []byte("{}"), 0o600))
	panel.Await(`!!document.querySelector("[accept]")`)
	rig.Choose(t, panel.Target, "[accept]", bad)
	onlyChinese(panel, `按钮 "立即购买" 附近有 "¥48"`, "没有可用的标签页", "空白标签页", "内容有误")
	panel.Click("查看详情（英文）")
	panel.Says("bad.json: The routine cannot be used")
}
