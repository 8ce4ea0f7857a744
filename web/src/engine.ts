// Calls to the worker, as promises.
const worker = new Worker(new URL('worker.js', import.meta.url), { type: 'module' });
const waiting = new Map<number, (reply: { json?: string; error?: string }) => void>();
let lastId = 0;

worker.onmessage = ({ data }) => {
  waiting.get(data.id)?.(data);
  waiting.delete(data.id);
};

export function run<Result>(method: string, text: string, options: object): Promise<Result> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, ({ json, error }) =>
      json === undefined ? reject(new Error(error)) : resolve(JSON.parse(json)),
    );
    worker.postMessage({ id: lastId, method, text, options: JSON.stringify(options) });
  });
}
