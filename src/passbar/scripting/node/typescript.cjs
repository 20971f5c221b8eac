// TypeScript to JavaScript by TypeScript's own compiler. Node's type stripping is not used: Node 20 lacks it, and it
// keeps imports of types that lack the `type` keyword, so a file would work on one machine and not on the next.
'use strict';
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');

// TypeScript files mix `import` with these freely, as tsx allows.
const COMMONJS_NAMES = {
  require: (file) => `(await import('node:module')).createRequire(${JSON.stringify(file)})`,
  __filename: (file) => JSON.stringify(file),
  __dirname: (file) => JSON.stringify(path.dirname(file)),
};

function transpile(ts, text, file, forceCommonJs) {
  const tree = ts.createSourceFile(file, text, ts.ScriptTarget.Latest);
  const assignsExports = /\bmodule\.exports\b|^export\s*=/m.test(text);
  const commonJs = forceCommonJs || file.endsWith('.cts') || assignsExports || !ts.isExternalModule(tree);
  const module = commonJs ? ts.ModuleKind.CommonJS : ts.ModuleKind.ESNext;
  const { outputText, diagnostics } = ts.transpileModule(text, {
    fileName: 'script.ts',
    reportDiagnostics: true,
    compilerOptions: { module, target: ts.ScriptTarget.ES2022, esModuleInterop: true },
  });
  for (const { start, messageText } of diagnostics) {
    const line = tree.getLineAndCharacterOfPosition(start ?? 0).line + 1;
    const message = ts.flattenDiagnosticMessageText(messageText, ' ').replace(/\.$/, '');
    throw new SyntaxError(`${message} (${path.basename(file)}, line ${line})`);
  }
  const needed = Object.keys(COMMONJS_NAMES).filter(
    (name) => !commonJs && text.includes(name) && !new RegExp(`(const|let|var|function)\\s+${name}\\b`).test(text),
  );
  const prelude = needed.map((name) => `const ${name} = ${COMMONJS_NAMES[name](file)};`).join('');
  const source = prelude + outputText.replace(/^#!.*/, '');
  return { format: commonJs ? 'commonjs' : 'module', source };
}

/** The compiler takes a third of a second to load, so what it writes is kept by the hash of what it read. */
module.exports = ({ compiler, cache }) => ({
  compile(file, forceCommonJs = false) {
    const text = fs.readFileSync(file, 'utf8');
    const inputs = [transpile, fs.statSync(compiler).size, forceCommonJs, file, text].join('\0');
    const kept = path.join(cache, `${createHash('sha256').update(inputs).digest('hex')}.json`);
    if (fs.existsSync(kept)) return JSON.parse(fs.readFileSync(kept, 'utf8'));
    const compiled = transpile(require(compiler), text, file, forceCommonJs);
    try {
      fs.mkdirSync(cache, { recursive: true, mode: 0o700 });
      fs.writeFileSync(`${kept}.${process.pid}`, JSON.stringify(compiled));
      fs.renameSync(`${kept}.${process.pid}`, kept);
    } catch {
      // A read-only home only makes the next start slower.
    }
    return compiled;
  },

  /** The file that an alias such as `@/lib/tone` stands for under the nearest tsconfig.json, if any. */
  followAlias(specifier, importer) {
    const ts = require(compiler);
    const config = ts.findConfigFile(path.dirname(importer), fs.existsSync);
    const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
    const options = config && ts.getParsedCommandLineOfConfigFile(config, { allowJs: true }, host)?.options;
    const found = options && ts.resolveModuleName(specifier, importer, options, ts.sys).resolvedModule;
    return found && !found.extension.startsWith('.d.') ? found.resolvedFileName : undefined;
  },
});
