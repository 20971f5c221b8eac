// The long-lived process that runs users' JavaScript. workers.py describes the protocol.
'use strict';
const path = require('node:path');
const modules = require('./modules.cjs');

const MARK = '\x1epassbar\x1e';
const AsyncFunction = (async () => {}).constructor;
const LOAD_FAILURES = /MODULE_NOT_FOUND|ERR_REQUIRE_ESM|ERR_UNKNOWN_FILE_EXTENSION/;

const write = process.stdout.write.bind(process.stdout);
const send = (line) => write(`${MARK}${line}\n`);
process.stdout.write = process.stderr.write.bind(process.stderr);

// Snippets written for promptfoo reach modules through process.mainModule.
const userRequire = require('node:module').createRequire(path.join(process.cwd(), 'inline.js'));
process.mainModule = { require: userRequire };

function compileInline({ bodies, parameters }) {
  let failure;
  for (const body of bodies) {
    try {
      const compiled = new AsyncFunction('require', ...parameters, `{\n${body}\n}`);
      return async (...args) => {
        const value = await compiled(userRequire, ...args);
        return typeof value === 'function' ? value(...args) : value;
      };
    } catch (error) {
      failure = error;
    }
  }
  throw failure;
}

const instances = [];

/** A provider is a class, an object with the method, or a plain function. */
function providerMethod(exported, { method, options }) {
  const isClass = typeof exported === 'function' &&
    (exported.prototype?.[method] || /^class\b/.test(Function.prototype.toString.call(exported)));
  if (typeof exported === 'function' && !isClass) return exported;
  const instance = isClass ? new exported(options) : exported;
  if (typeof instance?.[method] !== 'function') throw new TypeError(`the provider has no ${method} method`);
  instances.push(instance);
  return instance[method].bind(instance);
}

/** Functions cannot cross to Python, so each becomes a reference by which it can be called later. */
function withReferences(value, file, name) {
  if (typeof value === 'function' || typeof value?.callApi === 'function') return `file://${file}:${name}`;
  if (Array.isArray(value)) return value.map((item, index) => withReferences(item, file, `${name}.${index}`));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, withReferences(item, file, `${name}.${key}`)]),
  );
}

async function load(script) {
  if (!script.path) return compileInline(script);
  if (script.parse_only) return () => modules.parse(script.path);
  const { value, owner } = await modules.exported(script.path, script.function);
  if (script.method) return providerMethod(value, script);
  if (typeof value === 'function') return value.bind(owner);
  if (!script.values) throw new TypeError(`${path.basename(script.path)} exports ${typeof value}, not a function`);
  const file = path.relative(process.cwd(), script.path);
  return async () => withReferences(await value, file, script.function ?? 'default');
}

function plainData(key, value) {
  if (typeof value === 'string') return value.toWellFormed?.() ?? value;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'function' || value instanceof Error || value instanceof RegExp) return String(value);
  if (value instanceof Set) return [...value];
  return value instanceof Map ? Object.fromEntries(value) : value;
}

function describe(error, file) {
  const text = error instanceof Error ? String(error).split('\nRequire stack')[0] : require('node:util').format(error);
  // Compiling TypeScript moves its lines.
  const name = file?.endsWith('js') && path.basename(file);
  const line = name && String(error?.stack).split(`${name}:`).slice(1).map((rest) => parseInt(rest)).find(Boolean);
  return line ? `${text} (${name}, line ${line})` : text;
}

// An error in a timer that an earlier call left behind must not cost the call that happens to be running.
let strayError;
let giveUp;
process.on('uncaughtException', (error) => { strayError = error; });
process.on('beforeExit', () => giveUp?.(strayError ?? new Error('the script returned a promise that never settles')));

/** With stdin set aside, Node tells us when nothing is left that could settle the promise. */
async function settled(promise, onStuck) {
  process.stdin.unref();
  try {
    return await new Promise((resolve, reject) => {
      giveUp = (error) => { onStuck(); reject(error); };
      promise.then(resolve, reject);
    });
  } finally {
    giveUp = strayError = undefined;
    process.stdin.ref();
  }
}

/** Checks written for promptfoo call `context.provider.id()`. It still prints as the id. */
function withIdMethod(provider) {
  const { id } = provider;
  provider.id = Object.assign(() => id, { toString: () => id, toJSON: () => id });
}

const loaded = new Map();

async function answer({ id, script, arguments: args }) {
  let running = false;
  const onStuck = () => { running = false; };
  try {
    if (script) {
      loaded.set(id, { ...script, call: await settled(load(script), onStuck) });
      send('');
    }
    if (!args) return '{}';
    script = loaded.get(id);
    if (args[1]?.providerResponse && args[1].provider) withIdMethod(args[1].provider);
    if (script.method) args[1].logger = console;
    running = true;
    const started = performance.now();
    let value = script.call.apply(undefined, args);
    if (typeof value?.then === 'function') value = await settled(value, onStuck);
    const milliseconds = Math.round((performance.now() - started) * 1000) / 1000;
    running = false;
    return JSON.stringify({ value: script.mutates ? value ?? args.at(-1) : value, milliseconds }, plainData);
  } catch (error) {
    const broken = !running || error instanceof ReferenceError || LOAD_FAILURES.test(error?.code);
    return JSON.stringify({ thrown: describe(error, script.path), broken }, plainData);
  }
}

let unread = '';
process.stdin.setEncoding('utf8');
process.stdin.on('data', (chunk) => {
  unread += chunk;
  if (!chunk.endsWith('\n')) return;
  const request = JSON.parse(unread);
  unread = '';
  answer(request).then(send);
});
process.stdin.on('end', async () => {
  await Promise.allSettled(instances.map(async (instance) => instance.cleanup?.()));
  process.exit(0);
});
