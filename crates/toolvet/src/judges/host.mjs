// Loads one judge, then answers each line of stdin, a page, with one marked line of stdout.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const { TOOLVET_JUDGE: spec, TOOLVET_MARK: mark } = process.env;
const write = process.stdout.write.bind(process.stdout);
const reply = (value) => write(`${mark}${JSON.stringify(value)}\n`);
const describe = (error) => (error instanceof Error ? error.message : String(error));
const NOT_FOUND = ['MODULE_NOT_FOUND', 'ERR_MODULE_NOT_FOUND', 'ERR_UNSUPPORTED_DIR_IMPORT'];

function locate() {
  if (/^([./]|[a-z]:[\\/])/i.test(spec)) return existsSync(spec) ? pathToFileURL(resolve(spec)).href : spec;
  try {
    return pathToFileURL(createRequire(resolve('package.json')).resolve(spec)).href;
  } catch (error) {
    // A package with only an `import` entry cannot be resolved the way `require` does.
    if (error.code === 'ERR_PACKAGE_PATH_NOT_EXPORTED') return spec;
    throw error;
  }
}

async function load() {
  const exported = (await import(locate())).default;
  const judge = typeof exported === 'function' ? await exported() : exported;
  if (judge === undefined || judge === null) throw new Error('it has no default export');
  return judge;
}

async function serve(judge) {
  reply({ name: String(judge.name ?? spec) });
  for await (const line of createInterface({ input: process.stdin })) {
    // With nothing else to wait for, a promise that never settles ends the process at once.
    process.stdin.unref();
    try {
      reply({ findings: [...(await judge.judge(JSON.parse(line)))] });
    } catch (error) {
      reply({ error: describe(error) });
    }
    process.stdin.ref();
  }
}

load().then(serve, (error) => reply(NOT_FOUND.includes(error?.code) ? {} : { error: describe(error) }));
