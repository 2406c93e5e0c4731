// Where every campaign begins: the smallest use of each feature, run in the ways that most often go wrong.
// These cost a few dozen commands each, and what they find needs little shrinking.

import type { Target } from '../../run/target.ts';
import type { Scenario } from '../../scenario/types.ts';
import { FIXES } from './fixes.ts';
import { FRAMEWORK } from './framework.ts';
import { STORAGE } from './storage.ts';

export function tourFor(subject: Target['subject']): Scenario[] {
  const [storage, framework] = [Object.values(STORAGE), Object.values({ ...FRAMEWORK, ...FIXES })];
  if (subject !== 'framework') return [...storage, ...framework];
  const turns = Array.from({ length: Math.max(storage.length, framework.length) }, (_, index) => index);
  return turns.flatMap((index) => [storage[index] ?? [], framework[index] ?? []].flat());
}
