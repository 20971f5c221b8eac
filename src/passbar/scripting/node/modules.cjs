// Loading a user's file, whether CommonJS, an ES module or TypeScript, and finding an export in it.
'use strict';
const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');

const [compiler, cache] = process.argv.slice(2);
const isTypeScript = (file) => /\.[cm]?ts$/.test(file);
const typescript = () => require('./typescript.cjs')({ compiler, cache });

let knowsTypeScript = false;

function teachTypeScript() {
  if (knowsTypeScript) return;
  if (!Module.register) throw new Error(`TypeScript needs Node 20.6 or later, and this is ${process.version}`);
  knowsTypeScript = true;
  Module.register('./typescript-hooks.mjs', pathToFileURL(__filename), { data: { compiler, cache } });
  for (const extension of ['.ts', '.cts']) {
    require.extensions[extension] = (module, file) => module._compile(typescript().compile(file, true).source, file);
  }
}

/** CommonJS in a package of "type": "module", which Node itself refuses. */
function forceCommonJs(file) {
  const module = new Module(file);
  Object.assign(module, { filename: file, paths: Module._nodeModulePaths(path.dirname(file)) });
  module._compile(fs.readFileSync(file, 'utf8'), file, 'commonjs');
  return module.exports;
}

async function importFile(file) {
  // The hooks cost a thread, so plain JavaScript gets them only if it names TypeScript or fails without them.
  if (isTypeScript(file) || /\.[cm]?ts['"]/.test(fs.readFileSync(file, 'utf8'))) teachTypeScript();
  if (isTypeScript(file) && typescript().compile(file).format === 'commonjs') return { default: require(file) };
  const url = pathToFileURL(file).href;
  try {
    return await import(url);
  } catch (error) {
    if (/(module|exports|require) is not defined in ES module/.test(error?.message) && file.endsWith('.js')) {
      return { default: forceCommonJs(file) };
    }
    if (knowsTypeScript || error?.code !== 'ERR_MODULE_NOT_FOUND') throw error;
    teachTypeScript();
    return import(`${url}?again`);
  }
}

const namespaces = new Map();

/** The default export, or the one at a dotted name, with the object that holds it. */
async function exported(file, name) {
  if (!namespaces.has(file)) namespaces.set(file, importFile(file));
  const namespace = await namespaces.get(file);
  // CommonJS that was compiled from an ES module has its exports one level down.
  const exports = namespace.default?.__esModule ? namespace.default : namespace;
  for (const root of [exports, exports.default]) {
    let owner;
    let value = root;
    for (const key of (name ?? 'default').split('.')) [owner, value] = [value, value?.[key]];
    if (value !== undefined) return { value, owner };
  }
  const names = Object.keys({ ...exports, ...Object(exports.default) }).filter((key) => key !== 'default');
  const missing = name ? `no export "${name}"` : 'no default export';
  const fix = names.length ? ` It exports ${names.join(', ')}; name one after a colon.` : '';
  throw new TypeError(`${path.basename(file)} has ${missing}.${fix}`);
}

/** Throws the file's syntax error, if it has one, without running any of it. */
function parse(file) {
  if (isTypeScript(file)) return void typescript().compile(file);
  const { stderr, status } = require('node:child_process').spawnSync(process.execPath, ['--check', file]);
  const found = status && /:(\d+)\n[^]*?^SyntaxError: (.*)/m.exec(stderr);
  if (found) throw new SyntaxError(`${found[2]} (${path.basename(file)}, line ${found[1]})`);
}

module.exports = { exported, parse };
