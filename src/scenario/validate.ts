import { FORMAT_VERSION, LIMITS } from './limits.ts';
import { isMapping, type Path, type Problem } from './problem.ts';
import { brokenRules } from './rules.ts';
import { scenarioSchema } from './schema.ts';
import { problemIn } from './shapes.ts';
import type { Scenario } from './types.ts';

export interface ReadOptions {
  /** The names allowed in `violates`, `holds` and `require`. Without it, any name is. */
  guarantees?: string[];
}

/** A fresh copy of the scenario that `value` describes, or the first thing that is wrong with it. */
export function checkScenario(
  value: unknown,
  options: ReadOptions = {},
): { scenario: Scenario } | { problem: Problem } {
  const early = laterVersion(value) ?? pastLimits(value);
  if (early !== undefined) return { problem: early };
  const parsed = scenarioSchema.safeParse(withoutEmptyKeys(value), { reportInput: true });
  if (!parsed.success) return { problem: problemIn(parsed.error.issues) };
  const [problem] = brokenRules(parsed.data, options.guarantees);
  return problem === undefined ? { scenario: parsed.data } : { problem };
}

/** Asked first, because a later format's new keys would otherwise be reported as slips. */
function laterVersion(value: unknown): Problem | undefined {
  if (!isMapping(value) || typeof value.version !== 'number' || value.version <= FORMAT_VERSION)
    return undefined;
  return {
    path: ['version'],
    cause: `this is a version ${value.version} scenario, and this queuecheck reads version ${FORMAT_VERSION}`,
    fix: 'Upgrade queuecheck.',
  };
}

/** Stops at the first excess, so it also ends on a value that contains itself. */
function pastLimits(root: unknown): Problem | undefined {
  let values = 0;
  const path: Path = [];
  function visit(value: unknown): Problem | undefined {
    if (++values > LIMITS.values) {
      return { path, cause: `the scenario has more than ${LIMITS.values} values`, fix: 'Split it up.' };
    }
    if (typeof value !== 'object' || value === null) return undefined;
    if (path.length >= LIMITS.depth) {
      const fix = 'Flatten it, and see that no alias stands inside its own anchor.';
      return { path, cause: `the scenario is nested more than ${LIMITS.depth} levels deep`, fix };
    }
    for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
      path.push(key);
      const problem = visit(inner);
      if (problem !== undefined) return problem;
      path.pop();
    }
    return undefined;
  }
  return visit(root);
}

/**
 * A section whose lines are all commented out is null, and counts as absent. So does a key that code
 * set to undefined, which would otherwise hide its default.
 */
function withoutEmptyKeys(value: unknown, isRoot = true): unknown {
  if (Array.isArray(value)) return value.map((item) => withoutEmptyKeys(item, false));
  if (!isMapping(value)) return value;
  return Object.fromEntries(
    Object.entries(value)
      .filter(([, inner]) => inner !== undefined && !(isRoot && inner === null))
      .map(([key, inner]) => [key, withoutEmptyKeys(inner, false)]),
  );
}
