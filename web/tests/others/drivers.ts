// Firefox and WebKit as a system has them, since Playwright drives only its own builds of them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { expect } from "@playwright/test";
import { launch } from "puppeteer-core";
import { onPath } from "../browser.ts";

export interface Driver {
  goto(url: string): Promise<unknown>;
  evaluate(expression: string): Promise<unknown>;
  close(): Promise<unknown>;
}

/** Through WebDriver BiDi. */
export async function startFirefox(): Promise<Driver> {
  const executablePath = onPath("firefox-esr", "firefox");
  const profile = await launch({ browser: "firefox", executablePath });
  const page = await profile.newPage();
  return {
    goto: (url) => page.goto(url),
    evaluate: (expression) => page.evaluate(expression),
    close: () => profile.close(),
  };
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** WebKitGTK's MiniBrowser, through WebDriver, on a display of its own. */
export async function startWebKit(): Promise<Driver> {
  const port = await freePort();
  const xvfb = spawn("Xvfb", ["-displayfd", "1"], { stdio: ["ignore", "pipe", "ignore"] });
  await once(xvfb, "spawn");
  const env = { ...process.env, DISPLAY: `:${await once(xvfb.stdout, "data")}`.trim() };
  const server = spawn("WebKitWebDriver", [`--port=${port}`], { stdio: "ignore", env });
  const stop = () => [server, xvfb].map((it) => it.kill());
  async function request(method: string, path: string, body?: object) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, {
      method,
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
    return value;
  }
  try {
    await once(server, "spawn");
    await expect(() => request("GET", "/status")).toPass();
    const session = `/session/${(await request("POST", "/session", { capabilities: {} })).sessionId}`;
    return {
      goto: (url) => request("POST", `${session}/url`, { url }),
      evaluate: (expression) =>
        request("POST", `${session}/execute/sync`, { script: `return ${expression}`, args: [] }),
      close: () => request("DELETE", session).finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}
