// Usage: node screenshot.js PICTURE [DIR]. Writes the manual's picture, and into DIR one of each tab, width and theme.
import fs from "node:fs";
import { launchChromium, Machine, Tab } from "./rig.js";
import { loseFile, storeWeek } from "./week.js";

const [picture, dir] = process.argv.slice(2);
/** @type {(() => unknown)[]} */
const cleanUps = [];
const run = { after: (/** @type {() => unknown} */ cleanUp) => void cleanUps.unshift(cleanUp) };
const browser = await launchChromium();
try {
  const machine = new Machine(run);
  storeWeek(machine);
  const tab = await Tab.open(run, browser, (await machine.startUI()).url);
  await tab.page.setViewport({ width: 1280, height: 960, deviceScaleFactor: 1.5 });
  await tab.page.screenshot({ path: picture });
  if (dir) await shootEveryTab(machine, tab);
} finally {
  for (const cleanUp of cleanUps) await cleanUp();
  await browser.close();
}

/** @type {(machine: Machine, tab: Tab) => Promise<void>} */
async function shootEveryTab(machine, tab) {
  fs.mkdirSync(dir, { recursive: true });
  loseFile(machine, "notes.md");
  machine.propose("cd infra && terraform destroy -auto-approve");
  for (const [name, query] of Object.entries({
    calls: "?since=24h",
    copies: "?tab=copies",
    policy: "?tab=policy",
    rules: "?tab=rules&find=force+push",
    check: "?tab=check",
  })) {
    await tab.visit(query);
    if (name === "calls") await tab.click(".for-good summary").then(() => tab.sees(".for-good", /tools.allow/));
    if (name === "check")
      await tab.type("textarea", "terraform destroy\n").then(() => tab.sees("#verdict", /tools.allow/));
    for (const [width, height] of [
      [1280, name === "calls" ? 1200 : 620],
      [390, name === "calls" ? 1900 : 844],
    ]) {
      for (const theme of ["light", "dark"]) {
        await tab.page.setViewport({ width, height });
        await tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: theme }]);
        await tab.page.$$eval(
          "#panels > details",
          (panels, open) => panels.forEach((p) => (p.open = open)),
          width > 900,
        );
        await tab.page.screenshot({ path: `${dir}/${name}-${width}-${theme}.png` });
      }
    }
  }
}
