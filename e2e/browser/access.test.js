// The page for those who use a keyboard, a screen reader, a phone or another browser.
import assert from "node:assert/strict";
import { test } from "node:test";
import axe from "axe-core";
import { launchFirefox, Machine, sharedChromium, Tab } from "./rig.js";
import { loseFile, storeWeek } from "./week.js";

const browser = await sharedChromium();

function busyMachine(t) {
  const machine = new Machine(t);
  storeWeek(machine);
  loseFile(machine, "notes.md");
  machine.propose("terraform destroy");
  return machine;
}

test("every tab passes axe and fits its width, light and dark", async (t) => {
  const machine = busyMachine(t);
  machine.setPolicy({ mode: "monitor", no_such_key: 1 });
  const tab = await Tab.open(t, browser, (await machine.startUI()).url);
  await tab.page.evaluateOnNewDocument(axe.source);
  const views = [
    "?limit=8",
    "?outcome=monitored&rule=git&limit=2",
    "?tab=copies",
    "?tab=policy",
    "?tab=rules&find=stash",
    "?tab=check",
  ];
  for (const view of views) {
    await tab.visit(view);
    if (view === "?tab=check")
      await tab.type("textarea", "terraform destroy\n").then(() => tab.sees("#verdict", /deny/));
    await tab.page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
    for (const [width, theme] of [
      [1280, "light"],
      [390, "dark"],
    ]) {
      await tab.page.setViewport({ width, height: 900 });
      await tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: theme }]);
      const { violations, passes } = await tab.page.evaluate(() => axe.run());
      const where = `${view} at ${width}, ${theme}`;
      assert.deepEqual(
        violations.map((v) => `${v.id}: ${v.nodes[0].html} ${v.nodes[0].failureSummary}`),
        [],
        where,
      );
      assert.ok(
        passes.some((rule) => rule.id === "color-contrast"),
        where,
      );
      assert.ok(
        await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
        where + " overflows",
      );
      const labels = await tab.page.$$eval(".label", (all) =>
        all.filter((n) => n.checkVisibility()).map((n) => n.getBoundingClientRect().toJSON()),
      );
      assert.ok(
        labels.every((box, i) => i === 0 || labels[i - 1].right <= box.left),
        where + " overprints its dates",
      );
    }
  }
});

test("every action works by keyboard, and none drops the focus", async (t) => {
  const machine = busyMachine(t);
  const { url } = await machine.startUI();
  await browser
    .defaultBrowserContext()
    .overridePermissions(new URL(url).origin, ["clipboard-read", "clipboard-sanitized-write"]);
  const tab = await Tab.open(t, browser, url);
  const { keyboard } = tab.page;
  const isOn = (selector) => tab.page.evaluate((s) => document.activeElement.matches(s), selector);
  const tabTo = async (selector, backwards = false) => {
    if (backwards) await keyboard.down("Shift");
    for (let presses = 0; !(await isOn(selector)); presses++) {
      assert.ok(presses < 120, "Tab never reaches " + selector);
      await keyboard.press("Tab");
    }
    if (backwards) await keyboard.up("Shift");
  };
  const press = async (key, address) => {
    await keyboard.press(key);
    await tab.settled();
    assert.match(decodeURIComponent(await tab.page.evaluate(() => location.search)), address);
    assert.ok(!(await isOn("body")), `the focus was dropped at ${address}`);
  };

  await tabTo("[name=period]");
  await press("ArrowDown", /since=1h/);
  await tabTo("[name=first-day]");
  await keyboard.type("0102202");
  await press("0", /since=2020-01-02/);
  await tabTo(".chip");
  await press("Enter", /^(?!.*since)/);
  await tabTo(".tile.stopped");
  await press("Enter", /outcome=stopped$/);
  assert.ok(await isOn(".tile.stopped[aria-current]"));
  await tabTo(".plot li:last-child a");
  assert.ok(await tab.page.$eval(":focus .tip", (tip) => tip.offsetWidth > 50 && /Stopped: \d/.test(tip.innerText)));
  await press("Enter", /until=/);
  await tabTo("#noisiest a[href*=iac]");
  await press("Enter", /rule=iac.destroy/);
  await tabTo("#open summary, #conversations a");

  await tabTo("#skip", true);
  await keyboard.press("Enter");
  assert.ok(await isOn("#calls h2"));
  await tabTo(".list [data-copy]");
  await keyboard.press("Enter");
  await tab.sees(":focus", /Copied/);
  assert.match(await tab.page.evaluate(() => navigator.clipboard.readText()), /^interlock allow \w{8}$/);
  await tabTo(".for-good summary");
  await keyboard.press("Enter");
  await tab.sees(".for-good", /tools.allow/);
  await tabTo(".list a[href*=conversation]", true);
  await press("Enter", /conversation=first-talk/);
  await tabTo(".list a[href*=copies]");
  await press("Enter", /tab=copies/);
  await tabTo("#tabs a[href*=check]");
  await press("Enter", /tab=check/);
  await tabTo("textarea");
  await keyboard.type("terraform destroy\n");
  await tab.sees("#verdict", /deny/);
});

test("Firefox shows the page, and follows a click and the log", async (t) => {
  const machine = busyMachine(t);
  const firefox = await launchFirefox();
  const tab = await Tab.open(t, firefox, (await machine.startUI()).url).finally(() => t.after(() => firefox.close()));
  await tab.click(".tile.stopped");
  assert.equal(await tab.count(), machine.log("--outcome", "stopped").length);
  assert.ok(await tab.page.$eval(".band i", (part) => part.offsetHeight > 0));
  machine.propose("pulumi destroy --yes");
  await tab.sees(".list > li:first-child", /pulumi destroy/);
});
