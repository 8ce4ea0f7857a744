// Runs before any script of the page. It records each WebMCP registration, since a tool that the
// browser refuses is in no listing, and gives `__toolvet_look__` to report what the page has now.
(origins) => {
  for (const { localStorage: items } of origins.filter(({ origin }) => origin === location.origin)) {
    for (const { name, value } of items ?? [])
      if (localStorage.getItem(name) === null) localStorage.setItem(name, value);
  }

  const { stringify, parse } = JSON;
  const records = new Set();
  const unregistered = new Set();
  const describe = ({ name, title, description, inputSchema, annotations }) => {
    if (typeof inputSchema === 'string') {
      try {
        inputSchema = parse(inputSchema);
      } catch {
        // It stays a string, which the lint reports.
      }
    }
    return { name, title: title || undefined, description, inputSchema, annotations };
  };
  const forget = (matches) => records.forEach((record) => matches(record) && records.delete(record));

  const context = document.modelContext ?? navigator.modelContext ?? new EventTarget();
  const register = context.registerTool?.bind(context);
  const added = {
    registerTool(tool, options) {
      const record = { tool: describe(tool ?? {}) };
      records.add(record);
      options?.signal?.addEventListener('abort', () => records.delete(record));
      const result = (async () => register?.(tool, options))();
      result.catch((error) => (record.rejected = String(error?.message ?? error)));
      return result;
    },
    // Older pages use these three.
    provideContext({ tools = [] } = {}) {
      records.clear();
      for (const tool of tools) records.add({ tool: describe(tool) });
    },
    clearContext: () => records.clear(),
    unregisterTool(name) {
      forget((record) => record.tool.name === name);
      unregistered.add(name);
    },
  };
  Object.assign(context, added);
  for (const owner of [document, navigator]) {
    if (!owner.modelContext)
      Object.defineProperty(owner, 'modelContext', { value: context, configurable: true, writable: true });
  }

  // A pending timer or request may be about to register more.
  const pending = new Set();
  const { setTimeout: schedule, clearTimeout: cancel, fetch: request } = globalThis;
  globalThis.setTimeout = (callback, delay, ...rest) => {
    const id = schedule(callback, delay, ...rest);
    if (delay > 200 && delay <= 5000) {
      pending.add(id);
      schedule(() => pending.delete(id), delay);
    }
    return id;
  };
  globalThis.clearTimeout = (id) => {
    pending.delete(id);
    cancel(id);
  };
  globalThis.fetch = (...parts) => {
    pending.add(parts);
    return request(...parts).finally(() => pending.delete(parts));
  };

  globalThis.__toolvet_look__ = async () => {
    const state = { busy: pending.size > 0 };
    try {
      const hook = globalThis.__toolmark_test__;
      if (hook) state.hook = stringify(await hook.manifest({ detail: 'full', caller: 'inapp' })) ?? 'null';
    } catch (error) {
      state.thrown = String(error?.message ?? error);
    }
    const recorded = [...records];
    const isNew = ({ name }) => !unregistered.has(name) && !recorded.some(({ tool }) => tool.name === name);
    const listed = await Promise.resolve(document.modelContext?.getTools?.()).catch(() => []);
    state.tools = [...recorded.map(({ tool }) => tool), ...(listed ?? []).filter(isNew).map(describe)];
    state.rejected = recorded
      .filter(({ rejected }) => rejected)
      .map(({ tool, rejected }) => [String(tool.name), rejected]);
    return stringify(state);
  };
};
