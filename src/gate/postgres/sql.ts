/** Reads SQL as words, which is enough to tell its verbs and the names in it. */

/** A statement: its keywords and names in lower case, its 'strings' in quotes, and its punctuation. */
export type Words = string[];

const TOKEN = new RegExp(
  [
    /--[^\n]*|\/\*[^]*?\*\//,
    /\$(?<tag>[a-z_]\w*|)\$[^]*?\$\k<tag>\$/,
    /e'[^'\\]*(?:(?:\\[^]|'')[^'\\]*)*'/,
    /'[^']*(?:''[^']*)*'/,
    /"[^"]*(?:""[^"]*)*"/,
    /[\w\u0080-\uffff][\w$\u0080-\uffff]*/,
    /\S/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
);

export function statementsOf(sql: string): Words[] {
  const statements: Words[] = [];
  let words: Words = [];
  for (const token of [...(sql.toLowerCase().match(TOKEN) ?? []), ';']) {
    if (token === ';') {
      if (words.length > 0) statements.push(words);
      words = [];
    } else if (!token.startsWith('--') && !token.startsWith('/*')) {
      words.push(token.startsWith('"') ? token.slice(1, -1) : token);
    }
  }
  return statements;
}

/** It only sets up the session, so it is no scheduling point. */
export function isHousekeeping([verb, next = '']: Words): boolean {
  if (verb === 'set') return !['local', 'transaction', 'constraints'].includes(next);
  return verb === 'deallocate';
}

export function isCommit([verb]: Words): boolean {
  return verb === 'commit' || verb === 'end';
}

function isBeginOrRollback([verb = '']: Words): boolean {
  return ['begin', 'start', 'rollback', 'abort'].includes(verb);
}

const BEFORE_A_GROUP = new Set('( , = and exists from in not on or select where'.split(' '));

/** False only where it is certain: it calls no function, and is a SELECT or only marks out a transaction. */
export function mayWrite(words: Words): boolean {
  if (words[1] === 'prepared') return true;
  if (words[0] !== 'select') return !isBeginOrRollback(words) && !isCommit(words) && words[0] !== 'savepoint';
  return words.some(
    (word, at) => word === 'into' || (word === '(' && !BEFORE_A_GROUP.has(words[at - 1] ?? '')),
  );
}
