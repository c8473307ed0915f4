// memo's plugin for OpenCode. `memo init` writes this file and `memo uninit` removes it.
// It passes events to `memo hook`, and does nothing where memo is not on the PATH.
// @ts-check
import { execFile } from 'node:child_process';

/**
 * @typedef {{context?: string, message?: string, output?: string, continue?: string}} Reply
 * @typedef {{type: string, text?: string, synthetic?: boolean, metadata?: object, id?: string, sessionID?: string, messageID?: string}} Part
 * @typedef {{id: string, agent?: string, model?: object}} Message
 * @typedef {{tool: string, sessionID: string, callID: string, args?: object}} Call
 * @typedef {{type: string, properties: {sessionID?: string}}} Event
 * @typedef {(request: object) => Promise<unknown>} Endpoint
 * @typedef {{session: {promptAsync: Endpoint}, tui?: {showToast: Endpoint}}} Client
 * @typedef {object} Session
 * @property {Message} message the last that was sent to it
 * @property {boolean} quiet its turn is not to be kept going: that was done, or it was stopped
 * @property {boolean} [idle] it has stopped, and has not been ended since
 * @property {Promise<Reply>} [lens] from a compaction, and not yet given to the model
 */

const timeout = 15_000; // memo gives up sooner
const writers = ['bash', 'edit', 'write', 'apply_patch'];
const tools = [...writers, 'read'];

/**
 * Marks the replies' text as memo's, or returns '' if they have none.
 * @param {(Reply | undefined)[]} replies
 */
function contextOf(replies) {
  const text = replies.flatMap(reply => reply?.context || []).join('\n');
  return text && `<memo_context>\n${text}\n</memo_context>`;
}

/** @param {{client: Client, directory: string}} input */
export const Memo = async ({ client, directory }) => {
  /** @type {Map<string, Session>} */
  const sessions = new Map();
  /** @type {Promise<unknown>} the work of events, for which OpenCode does not wait */
  let working = Promise.resolve();
  let disposed = false;

  /**
   * Runs a hook. A failure is an empty reply, so that it never reaches the agent.
   * @param {string} event
   * @param {object} payload
   * @returns {Promise<Reply>}
   */
  const hook = (event, payload) =>
    new Promise(done => {
      const args = ['hook', event, '--harness', 'opencode'];
      const child = execFile('memo', args, { cwd: directory, timeout, windowsHide: true }, (_, stdout) => done(stdout));
      child.stdin?.on('error', () => done('')).end(JSON.stringify({ ...payload, directory }));
    })
      .then(stdout => JSON.parse(stdout))
      .catch(() => ({}));

  /**
   * OpenCode never ends a session, so the idle ones end when another starts.
   * @param {object} payload
   */
  async function start(payload) {
    for (const [sessionID, session] of sessions) {
      if (session.idle) {
        session.idle = false;
        await hook('dispose', { sessionID });
      }
    }
    const reply = await hook('session.created', payload);
    if (reply.message) {
      client.tui?.showToast({ body: { message: reply.message, variant: 'info' } }).catch(() => {});
    }
    return reply;
  }

  /** @param {string} sessionID */
  function takeLens(sessionID) {
    const session = sessions.get(sessionID);
    const lens = session?.lens;
    delete session?.lens;
    return lens;
  }

  /**
   * @param {string} sessionID
   * @param {Session} session
   */
  async function stop(sessionID, session) {
    session.idle = true;
    const reply = await hook('session.idle', { sessionID, continued: session.quiet });
    if (reply.continue && !disposed) {
      const { agent, model } = session.message;
      const parts = [{ type: 'text', text: reply.continue, synthetic: true }];
      await client.session.promptAsync({ path: { id: sessionID }, body: { agent, model, parts } });
    }
  }

  return {
    /**
     * A resumed session has no event of its own, so each starts at its first message.
     * @param {{sessionID: string}} input
     * @param {{message: Message, parts: Part[]}} output
     */
    'chat.message': async ({ sessionID }, { message, parts }) => {
      const texts = parts.filter(part => part.type === 'text');
      const payload = { sessionID, model: message.model, parts: texts };
      const lens = await (sessions.has(sessionID) ? takeLens(sessionID) : start(payload));
      sessions.set(sessionID, { message, quiet: parts.every(part => part.synthetic) });
      const text = contextOf([lens, await hook('chat.message', payload)]);
      if (text) {
        // Parts are sorted by id, and this one's follows the user's.
        const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}memo`;
        parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
      }
    },

    /**
     * A command's text is sent as the user's message, though they typed only its name.
     * @param {{command: string, arguments?: string}} input
     * @param {{parts: Part[]}} output
     */
    'command.execute.before': async (input, { parts }) => {
      const typed = `/${input.command} ${input.arguments ?? ''}`;
      for (const part of parts.filter(part => part.type === 'text')) {
        part.metadata = { ...part.metadata, memo: { typed } };
      }
    },

    /**
     * @param {Call} call
     * @param {{args: object}} output
     */
    'tool.execute.before': async (call, { args }) => {
      if (writers.includes(call.tool) || call.tool.startsWith('memo_memo_')) {
        await hook('tool.execute.before', { ...call, args, model: sessions.get(call.sessionID)?.message.model });
      }
    },

    /**
     * @param {Call} call
     * @param {{output: string, metadata?: object}} result
     */
    'tool.execute.after': async (call, result) => {
      if (!tools.includes(call.tool) || typeof result?.output !== 'string') {
        return;
      }
      const outcome = call.tool === 'bash' ? result : {};
      const reply = await hook('tool.execute.after', { ...call, ...outcome });
      const context = contextOf([await takeLens(call.sessionID), reply]);
      result.output = (reply.output || result.output) + (context && `\n\n${context}`);
    },

    /** @param {{sessionID: string}} input */
    'experimental.session.compacting': async ({ sessionID }) => {
      await hook('experimental.session.compacting', { sessionID });
    },

    /** @param {{event: Event}} input */
    event: async ({ event }) => {
      const sessionID = event.properties?.sessionID ?? '';
      const session = sessions.get(sessionID);
      if (session && event.type === 'session.error') {
        session.quiet = true;
      } else if (session && event.type === 'session.compacted') {
        session.lens = hook('session.compacted', { sessionID });
      } else if (session && event.type === 'session.idle') {
        working = Promise.allSettled([working, stop(sessionID, session)]);
        await working;
      }
    },

    dispose: async () => {
      disposed = true;
      await working;
      await Promise.all([...sessions.keys()].map(sessionID => hook('dispose', { sessionID })));
    },
  };
};
