/** Disconnected says that this page's `interlock ui` is gone, as against a request that it refused. */
export class Disconnected extends Error {}

/**
 * @template T
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<T>}
 */
export async function api(path, options) {
  const reply = await fetch("api/" + path, options).catch(() => {
    options?.signal?.throwIfAborted();
    throw new Disconnected("interlock ui has stopped. Start it again, and open the new address that it prints.");
  });
  if (reply.status === 403) {
    throw new Disconnected("interlock ui has been started again. Open the new address that it printed.");
  }
  if (!reply.ok) throw new Error((await reply.text()).trim());
  return reply.json();
}

/** @type {(error: unknown) => string} */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
