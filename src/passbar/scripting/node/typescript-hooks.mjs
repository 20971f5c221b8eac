// Module hooks that let `import` find and load TypeScript the way its compiler does.
import { readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import typescript from './typescript.cjs';

let compile, followAlias;

export function initialize(settings) {
  ({ compile, followAlias } = typescript(settings));
}

export async function resolve(specifier, context, next) {
  try {
    return await next(specifier, context);
  } catch (error) {
    const endings = ['.ts', '.js', '/index.ts', '/index.js'];
    for (const guess of [specifier.replace(/\.([cm]?)js$/, '.$1ts'), ...endings.map((end) => specifier + end)]) {
      try {
        return await next(guess, context);
      } catch {
        // The first error names what the user wrote.
      }
    }
    const importer = context.parentURL?.startsWith('file:') && fileURLToPath(context.parentURL);
    const aliased = importer && followAlias(specifier, importer);
    if (aliased) return next(pathToFileURL(aliased).href, context);
    throw error;
  }
}

export async function load(url, context, next) {
  const file = url.startsWith('file:') ? fileURLToPath(url) : '';
  if (file.endsWith('.json') && !context.importAttributes?.type) {
    return { format: 'module', source: `export default ${readFileSync(file, 'utf8')}`, shortCircuit: true };
  }
  if (!/\.[cm]?ts$/.test(file)) return next(url, context);
  const { format, source } = compile(file);
  // With no source, Node hands CommonJS to `require`, which compiles it by its extension.
  return { format, source: format === 'module' ? source : null, shortCircuit: true };
}
