// Relays OpenClaw's events to Phoenix, which decides all the rest. No handler throws, and none waits for long.
// No message is passed on but a /phoenix command: Phoenix reads the others from the agent's database.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";

const SECONDS = 8; // the gateway itself gives up after 15
const MOST_REMEMBERED = 2000;
const OUTSIDE = "none"; // the session of a turn that may see no conversation's memory
const GONE = "Phoenix could not run, so nothing is being kept. Run `phoenix doctor`.";

// By the id of a session. The gateway may load this module more than once.
const { windows, sessions } = (globalThis[Symbol.for("phoenix-sessions")] ??= {
  windows: new Map(),
  sessions: new Map(),
});

function remember(map, ctx, value) {
  map.delete(ctx.sessionId);
  map.set(ctx.sessionId, value);
  if (map.size > MOST_REMEMBERED) map.delete(map.keys().next().value);
}

// `phoenix install` writes this file: the relay's command line, and where the user keeps Phoenix's data.
const installed = () => JSON.parse(readFileSync(new URL("./relay.json", import.meta.url), "utf8"));

function run(payload) {
  const { command, env } = installed();
  const options = {
    env: { ...env, ...process.env, PHOENIX_GATEWAY_FOLDER: process.cwd() },
    timeout: SECONDS * 1000,
    killSignal: "SIGKILL",
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const done = (error, output) => (error ? reject(error) : resolve(output));
    const child = execFile(command[0], command.slice(1), options, done);
    child.stdin.on("error", () => {});
    child.stdin.end(JSON.stringify(payload));
  });
}

function payloadOf(api, hook, ctx, more) {
  const { agentId, sessionKey, sessionId, runId, trigger, inputProvenance, channel, chatId } = ctx;
  const config = api.runtime.config?.current?.() ?? api.config;
  const scopes = [config.session, ...(config.bindings ?? []).map((binding) => binding.session)];
  return {
    hook,
    ctx: { agentId, sessionKey, sessionId, runId, trigger, inputProvenance, channel, chatId },
    workspace: api.runtime.agent.resolveAgentWorkspaceDir(config, agentId),
    store: api.runtime.agent.session.resolveStorePath(config.session?.store, { agentId }),
    window: ctx.contextTokenBudget ?? windows.get(ctx.sessionId),
    groupsInMain: scopes.some((each) => each?.groupScope === "main" || each?.scope === "global"),
    ...more,
  };
}

export default {
  id: "phoenix-sessions",
  register(api) {
    let lastProblem;

    function warn(problem) {
      if (problem && problem !== lastProblem) api.logger.warn(problem);
      lastProblem = problem ?? lastProblem;
    }

    async function relay(hook, ctx, more) {
      try {
        if (!ctx.sessionKey || ctx.sessionKey.includes("incognito-")) return {};
        const reply = JSON.parse((await run(payloadOf(api, hook, ctx, more))) || "{}");
        warn(reply.log);
        return { ...reply };
      } catch (error) {
        warn(`${GONE} (${error.code ?? error.signal ?? error.name})`);
        return { text: GONE };
      }
    }

    api.on("before_prompt_build", async (_event, ctx) => {
      remember(sessions, ctx, OUTSIDE);
      const { note, remark, session } = await relay("before_prompt_build", ctx);
      remember(sessions, ctx, session ?? OUTSIDE);
      return { appendSystemContext: note, appendContext: remark };
    });
    for (const hook of ["agent_end", "before_compaction", "before_reset", "session_end"]) {
      api.on(hook, async (event, ctx) => void (await relay(hook, ctx, { reason: event.reason })));
    }
    api.on("model_call_started", (event, ctx) => remember(windows, ctx, event.contextTokenBudget));
    api.on("resolve_exec_env", (_event, ctx) => ({ PHOENIX_CONVERSATION: sessions.get(ctx.sessionId) ?? OUTSIDE }));
    api.registerCommand({
      name: "phoenix",
      description: "Show or change what Phoenix keeps of this conversation",
      acceptsArgs: true,
      requiredScopes: ["operator.admin"], // on a channel: the owner
      exposeSenderIsOwner: true,
      async handler(ctx) {
        const { text } = await relay("command", ctx, { words: ctx.args ?? "", senderIsOwner: ctx.senderIsOwner });
        return { text: text ?? "Phoenix keeps nothing of this conversation." };
      },
    });
  },
};
