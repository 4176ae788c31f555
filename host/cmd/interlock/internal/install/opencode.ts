// Written by `interlock install opencode`, which overwrites it.
// Passes each tool call to `interlock hook opencode`. Only its "allow" lets the call go on.
import { execFile } from "node:child_process"
import type { Hooks, PluginInput } from "@opencode-ai/plugin"

const program: string = "interlock"
const timeoutMs: number = 30_000

interface Answer {
  decision?: string
  reason?: string
}

function check(payload: string): Promise<Answer> {
  return new Promise<string>((resolve, reject) => {
    const child = execFile(program, ["hook", "opencode"], { timeout: timeoutMs }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    )
    child.stdin?.on("error", reject).end(payload)
  })
    .then((stdout: string): Answer => JSON.parse(stdout))
    .catch((error: unknown): Answer => ({
      reason:
        `Interlock could not check this call, so it was not run (${error}). ` +
        "Ask the user to run `interlock doctor`.",
    }))
}

export const Interlock = async ({ directory }: PluginInput): Promise<Hooks> => ({
  "tool.execute.before": async (input, output): Promise<void> => {
    const call = { session_id: input.sessionID, tool_name: input.tool, tool_input: output.args, cwd: directory }
    const answer = await check(JSON.stringify(call))
    if (answer.decision !== "allow") throw new Error(answer.reason ?? "Interlock gave no verdict.")
  },
})
