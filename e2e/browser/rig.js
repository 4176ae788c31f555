// A user's machine in a scratch directory, with the real binary, and a browser to look at its dashboard.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import puppeteer from "puppeteer-core";

export const built = fileURLToPath(new URL("../../bin", import.meta.url));
export const binary = process.env.INTERLOCK ?? path.join(built, "interlock");

/** Half an hour off UTC, where counting by UTC's hours goes wrong. */
export const zone = "Asia/Kolkata";

/** @type {(variable: string, names: string[]) => string} */
function findProgram(variable, names) {
  const candidates = process.env.PATH.split(path.delimiter).flatMap((dir) => names.map((name) => path.join(dir, name)));
  const found = process.env[variable] ?? candidates.find((file) => fs.existsSync(file));
  if (!found) throw new Error(`install ${names[0]}, or set ${variable}`);
  return found;
}

/** @returns {Promise<import("puppeteer-core").Browser>} one that can reach nothing but loopback */
export const launchChromium = () =>
  puppeteer.launch({
    executablePath: findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]),
    pipe: true,
    timeout: 120_000,
    args: [
      "--disable-gpu",
      "--disable-component-update",
      "--disable-quic",
      "--no-proxy-server",
      "--lang=en-US",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
    ],
  });

/** @returns {Promise<import("puppeteer-core").Browser>} one for all the tests of a file */
export async function sharedChromium() {
  const browser = await launchChromium();
  after(() => browser.close());
  return browser;
}

/** @returns {Promise<import("puppeteer-core").Browser>} one that resolves no name */
export const launchFirefox = () =>
  puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", ["firefox", "firefox-esr"]),
    timeout: 120_000,
    extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0 },
  });

export class Machine {
  /** @param {{after: (cleanUp: () => unknown) => void}} test */
  constructor(test) {
    this.test = test;
    this.home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "dashboard-")));
    this.state = path.join(this.home, ".interlock");
    this.project = path.join(this.home, "shop");
    this.env = { PATH: process.env.PATH, HOME: this.home, TZ: zone };
    fs.mkdirSync(path.join(this.state, "audit"), { recursive: true });
    execFileSync("git", ["init", "-q", this.project], { env: this.env });
    test.after(() => fs.rmSync(this.home, { recursive: true, force: true }));
  }

  /** @type {(args: string[], input?: string) => string} */
  run(args, input) {
    return execFileSync(binary, args, {
      env: this.env,
      cwd: this.project,
      input,
      encoding: "utf8",
      maxBuffer: 1 << 28,
      stdio: "pipe",
    });
  }

  /** @type {(...flags: string[]) => object[]} what `interlock log` lists, oldest first */
  log(...flags) {
    return this.run(["log", "--json", "-n", "0", ...flags])
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  /** @type {(command: string, conversation?: string) => string} Claude Code proposes a command, which is not run */
  propose(command, conversation = "first-talk") {
    return this.run(
      ["hook", "claude-code"],
      JSON.stringify({
        hook_event_name: "PreToolUse",
        session_id: conversation,
        cwd: this.project,
        tool_name: "Bash",
        tool_input: { command, description: "A step of the work that was asked for" },
      }),
    );
  }

  /** @type {(records: object[]) => void} stores each in the file of its day */
  store(records) {
    for (const record of records) {
      const file = path.join(this.state, "audit", record.ts.slice(0, 10) + ".00001.jsonl");
      fs.appendFileSync(file, JSON.stringify({ v: 1, source: "hook", tool: "Bash", ...record }) + "\n");
    }
  }

  /** @type {(policy: object | string) => void} */
  setPolicy(policy) {
    const text = typeof policy === "string" ? policy : JSON.stringify({ version: 1, ...policy }, null, 2);
    fs.writeFileSync(path.join(this.state, "policy.json"), text);
  }

  /** @type {(...flags: string[]) => Promise<{url: string, stop: () => Promise<unknown>}>} */
  async startUI(...flags) {
    const ui = spawn(binary, ["ui", ...flags], {
      env: this.env,
      cwd: this.project,
      stdio: ["ignore", "pipe", "ignore"],
    });
    const ended = once(ui, "exit");
    const stop = () => (ui.kill(), ended);
    this.test.after(stop);
    for await (const url of readline.createInterface(ui.stdout)) return { url, stop };
    throw new Error("interlock ui printed no address");
  }
}

/** Tab is one page of a browser. Any error in its script, and any request to another origin, fails the test. */
export class Tab {
  /** @type {(test: {after: Function}, browser: import("puppeteer-core").Browser, url: string) => Promise<Tab>} */
  static async open(test, browser, url) {
    const tab = Object.assign(new Tab(), { page: await browser.newPage(), url });
    const faults = [];
    tab.page.setDefaultTimeout(60_000);
    tab.page.on("pageerror", (error) => faults.push(error.message));
    tab.page.on("console", (line) => /Content.Security.Policy|Trusted/.test(line.text()) && faults.push(line.text()));
    tab.page.on(
      "request",
      (r) => /^http/.test(r.url()) && !r.url().startsWith(new URL(url).origin) && faults.push(r.url()),
    );
    test.after(async () => {
      await tab.page.close();
      if (faults.length) throw new Error(faults.join("\n"));
    });
    await tab.page.setViewport({ width: 1280, height: 960 });
    if (/chrom/i.test(await browser.version())) await tab.page.emulateTimezone(zone);
    await tab.visit("");
    return tab;
  }

  /** @param {string} query */
  async visit(query) {
    await this.page.goto(this.url + query);
    await this.settled();
  }

  /** Waits until the page shows the view in its address. */
  settled() {
    return this.page.waitForFunction(() => document.querySelector("#tabs a") && !document.body.ariaBusy, {
      polling: 20,
    });
  }

  /** @type {(selector: string) => Promise<string[]>} */
  texts(selector) {
    return this.page.$$eval(selector, (nodes) => nodes.filter((n) => n.checkVisibility()).map((n) => n.innerText));
  }

  /** @type {(selector: string, pattern: RegExp) => Promise<void>} waits for text that can be seen */
  async sees(selector, pattern) {
    const shows = (s, source) =>
      [...document.querySelectorAll(s)].some((n) => n.checkVisibility() && new RegExp(source).test(n.innerText));
    await this.page.waitForFunction(shows, { polling: 20 }, selector, pattern.source).catch(async () => {
      throw new Error(`${selector} never showed ${pattern}:\n${await this.texts("body")}`);
    });
  }

  /** @param {string} selector */
  async click(selector) {
    await this.page.click(selector);
    await this.settled();
  }

  /** @type {(selector: string, text: string) => Promise<void>} replaces what the field holds */
  async type(selector, text) {
    await this.page.$eval(selector, (field) => (field.focus(), field.select()));
    await this.page.keyboard.type(text);
    await this.settled();
  }

  /** @returns {Promise<number>} how many records the list says that the view has */
  async count() {
    const [heading] = await this.texts("#calls h2");
    return Number(heading.match(/([\d,]+) records?$/)[1].replaceAll(",", ""));
  }
}

/** @type {(seed: number) => (below: number) => number} the same numbers at every run */
export function randomFrom(seed) {
  return (below) => (seed = (seed * 48271) % 2147483647) % below;
}
