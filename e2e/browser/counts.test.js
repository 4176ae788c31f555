// The page's figures against those of `interlock log`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { binary, Machine, randomFrom, sharedChromium, Tab } from "./rig.js";
import { storeWeek } from "./week.js";

const browser = await sharedChromium();
const dayAgo = (days) => new Date(Date.now() - days * 864e5).toISOString().slice(0, 10);
const number = (text) => Number(text.replaceAll(",", ""));
const flagsOf = (query) => [...query].filter(([name]) => name !== "tab").map(([name, value]) => `--${name}=${value}`);

test("for any filters, the list, the tiles, the bars and the rules count what the log lists", async (t) => {
  const machine = new Machine(t);
  storeWeek(machine);
  const ts = new Date().toISOString();
  machine.store([
    { ts, source: "user", verdict: "deny", outcome: "granted", rule: "git.reset-hard" },
    { ts, verdict: "deny", outcome: "stopped", rule: "git.reset-hard.longer", profile: "pay" },
  ]);
  const tab = await Tab.open(t, browser, (await machine.startUI()).url);
  const choices = {
    since: ["8d", dayAgo(3), dayAgo(2) + " 14:30"],
    until: [dayAgo(0), dayAgo(1) + " 09:15"],
    project: ["/home/dev/shop", "/home/dev"],
    agent: ["codex", "claude"],
    rule: ["git", "git.reset-hard"],
    search: ["ORIGIN", "token"],
    outcome: ["granted", "stopped,allowed"],
    verdict: ["deny"],
    profile: [","],
    conversation: ["talk-2-0"],
  };
  const random = randomFrom(19);
  let counted = 0;
  for (let round = 0; round < 20; round++) {
    const query = new URLSearchParams({ tab: "calls" });
    for (const [name, values] of Object.entries(choices)) {
      if (round > 0 && random(4) === 0) query.set(name, values[random(values.length)]);
    }
    await tab.visit("?" + query);
    const listed = machine.log(...flagsOf(query));
    counted += Math.min(1, listed.length);
    assert.equal(await tab.count(), listed.length, `${query}`);

    const [line] = await tab.texts(".source code");
    const env = { ...machine.env, PATH: path.dirname(binary) + path.delimiter + machine.env.PATH };
    const printed = execFileSync("bash", ["-c", line.replace("interlock", path.basename(binary)) + " --json"], { env });
    assert.equal(`${printed}`.split("\n").length - 1, listed.length, line);

    const bars = await tab.page.$$eval(".tip", (tips) =>
      tips.flatMap((tip) => tip.textContent.match(/(?<=: )[\d,]+/g)),
    );
    assert.equal(
      bars.reduce((sum, text) => sum + number(text), 0),
      listed.length,
      `the bars of ${query}`,
    );

    const figures = await tab.page.$$eval(".tile, #noisiest a", (links) =>
      links.map((a) => [a.search, a.querySelector("strong, b").textContent]),
    );
    for (const [address, figure] of figures.filter(() => round === 0 || random(5) === 0)) {
      assert.equal(number(figure), machine.log(...flagsOf(new URLSearchParams(address))).length, address);
    }
  }
  assert.ok(counted >= 12, `only ${counted} views had any record`);
});

test("a project and a day narrow the page, and reload and Back keep the view", async (t) => {
  const machine = new Machine(t);
  storeWeek(machine);
  const tab = await Tab.open(t, browser, (await machine.startUI()).url);
  await tab.click(".tile.all");
  await tab.page.select("[name=project]", "/home/dev/shop");
  await tab.settled();
  const ofProject = machine.log("--project", "/home/dev/shop").length;
  assert.equal(await tab.count(), ofProject);
  assert.ok(ofProject < machine.log().length);

  await tab.click(".plot li:nth-child(4) a");
  const day = await tab.page.$eval("[name=first-day]", (field) => field.value);
  assert.equal(await tab.page.$eval("[name=last-day]", (field) => field.value), day);
  const next = new Date(Date.parse(day) + 864e5).toISOString().slice(0, 10);
  const ofDay = machine.log("--project", "/home/dev/shop", "--since", day, "--until", next);
  assert.equal(await tab.count(), ofDay.length);
  assert.deepEqual(
    await tab.page.$$eval(".list time", (times) => times.map((time) => Date.parse(time.dateTime))),
    ofDay
      .map((record) => Date.parse(record.ts))
      .sort((a, b) => b - a)
      .slice(0, 50),
  );

  await tab.click("#noisiest a");
  await tab.type("[name=search]", "claude");
  const narrowed = await tab.texts("main");
  await tab.page.reload();
  await tab.settled();
  assert.deepEqual(await tab.texts("main"), narrowed);
  assert.equal(await tab.page.$eval("[name=search]", (field) => field.value), "claude");

  for (let step = 0; step < 3; step++) await tab.page.goBack();
  await tab.settled();
  assert.equal(await tab.count(), ofProject);
  assert.equal(await tab.page.$eval("[name=search]", (field) => field.value), "");

  const farDown = await tab.page.$(".list > li:nth-child(45) a[href*=conversation]");
  const scrolledTo = await farDown.evaluate((link) => (link.scrollIntoView({ block: "center" }), scrollY));
  await farDown.evaluate((link) => ((link.search += "&limit=1"), link.click()));
  await tab.settled();
  await tab.page.goBack();
  await tab.settled();
  assert.equal(await tab.page.evaluate(() => scrollY), scrolledTo);

  await tab.page.focus("[name=first-day]");
  await tab.page.keyboard.type("01022020");
  await tab.page.goBack();
  await tab.settled();
  await tab.page.goForward();
  await tab.settled();
  assert.equal(await tab.page.$eval("[name=first-day]", (field) => field.value), "2020-01-02");
});

test("a long list says how much of it is shown, and the counts follow a log that is deleted", async (t) => {
  const machine = new Machine(t);
  const ts = new Date().toISOString();
  machine.store(Array.from({ length: 1566 }, () => ({ ts, subject: "x", verdict: "deny", outcome: "monitored" })));
  const tab = await Tab.open(t, browser, (await machine.startUI()).url);
  for (const shown of ["50", "200", "800"]) {
    await tab.sees("#calls h2", new RegExp(`^${shown} of 1,566`));
    await tab.click(".more");
  }
  await tab.sees("#calls", /^1,000 of 1,566[^]*at most 1,000/);
  fs.rmSync(path.join(machine.state, "audit"), { recursive: true });
  await tab.sees("#calls", /Nothing has been logged yet[^]*interlock run -- claude/);
});
