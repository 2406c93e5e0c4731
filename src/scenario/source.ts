// YAML text as plain data that can still point back at its lines.
import {
  type ErrorCode,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import { messageOf, UsageError } from '../errors.ts';
import { LIMITS } from './limits.ts';
import { formatProblem, type Path, type Problem, shorten, show } from './problem.ts';

export interface Source {
  value: unknown;
  errorFor(problem: Problem): UsageError;
}

const SYNTAX_ADVICE: Partial<Record<ErrorCode, { cause?: string; fix: string }>> = {
  DUPLICATE_KEY: { cause: 'this key is given twice', fix: 'Keep one, or start a new list item with "- ".' },
  MULTIPLE_DOCS: { cause: 'a second YAML document starts here', fix: 'Put each scenario in its own file.' },
  TAB_AS_INDENT: { fix: 'Indent with spaces.' },
  NON_STRING_KEY: { cause: 'a key must be plain text', fix: 'Put it in quotes.' },
  RESOURCE_EXHAUSTION: {
    cause: `the file is nested more than ${LIMITS.depth} levels deep`,
    fix: 'Flatten it.',
  },
};
const GENERAL_ADVICE = 'Check the indentation, brackets and quotes here and on the line above.';

/** What pasting leaves behind. YAML reports these in other words, and often on another line. */
const PASTED = [
  { pattern: /^\s*```/, cause: 'a Markdown fence is not YAML', fix: 'Remove the ``` lines.' },
  { pattern: /^\s*\/\//, cause: '// does not start a comment', fix: 'Use # instead.' },
  { pattern: /(^\s*|[:-])\u00a0/, cause: 'this line has a no-break space', fix: 'Retype its spaces.' },
];

export function parseSource(text: string, file: string): Source {
  const lines = text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
  const lineCounter = new LineCounter();
  const document = parseDocument(lines.join('\n'), {
    lineCounter,
    merge: true,
    stringKeys: true,
    prettyErrors: false,
  });

  function errorAt(offset: number, problem: Problem): UsageError {
    const { line } = lineCounter.linePos(offset);
    const content = lines[line - 1]?.trim();
    const excerpt = content ? `${line} | ${shorten(content, 160)}` : undefined;
    return new UsageError(formatProblem(`${file}:${line}`, problem, excerpt));
  }

  /** Where `path` starts, or else the nearest thing around it that is written out. */
  function offsetOf(path: Path): number {
    let node: unknown = document.contents;
    let offset = document.contents?.range[0] ?? 0;
    for (const part of path) {
      if (isAlias(node)) node = node.resolve(document);
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && key.value === part)
        : undefined;
      node = isSeq(node) && typeof part === 'number' ? node.items[part] : pair?.value;
      const start = pair?.key ?? node;
      if (isNode(start)) offset = start.range?.[0] ?? offset;
    }
    return offset;
  }

  // The warnings are about tags and anchors that YAML would drop, which changes what was written.
  const [error] = [...document.errors, ...document.warnings];
  if (error !== undefined) {
    for (const { pattern, ...advice } of PASTED) {
      const start = lineCounter.lineStarts[lines.findIndex((line) => pattern.test(line))];
      if (start !== undefined) throw errorAt(start, { path: [], ...advice });
    }
    const advice = { cause: `bad YAML: ${error.message}`, fix: GENERAL_ADVICE, ...SYNTAX_ADVICE[error.code] };
    throw errorAt(error.pos[0], { path: [], ...advice });
  }

  const anchors = new Set<string>();
  let aliases = 0;
  visit(document, {
    Value(_, node) {
      if (node.anchor !== undefined) anchors.add(node.anchor);
      // The name 007 must not become 7, nor 1.10 become 1.1.
      if (isScalar(node) && typeof node.value === 'number' && node.source !== String(node.value)) {
        node.value = node.source;
      }
    },
    Alias(_, { source, range }) {
      const refuse = (cause: string, fix: string) => errorAt(range?.[0] ?? 0, { path: [], cause, fix });
      if (!anchors.has(source))
        throw refuse(`unknown anchor ${show(source)}`, `Define &${source} above this line.`);
      if (++aliases > LIMITS.aliases)
        throw refuse(`the file has more than ${LIMITS.aliases} aliases`, 'Split it up.');
    },
  });

  const errorFor = (problem: Problem) => errorAt(offsetOf(problem.path), problem);
  try {
    return { value: document.toJS({ maxAliasCount: LIMITS.aliases + 1 }), errorFor };
  } catch (error) {
    const fix = `Merge only mappings, and keep to ${LIMITS.aliases} aliases, counting those inside others.`;
    const reason = error instanceof ReferenceError ? 'there are too many' : messageOf(error);
    throw errorFor({ path: [], cause: `the aliases cannot be expanded: ${reason}`, fix });
  }
}
