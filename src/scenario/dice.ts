import fc from 'fast-check';

const SIDES = 1000;
const ROLLS = 256;

/**
 * Choices read from a row of numbers that fast-check drew. A low number is always the plainer choice,
 * so fast-check's own shrinking of the row gives plainer programs.
 */
export interface Dice {
  chance(probability: number): boolean;
  /** Repeat an option to give it more weight. */
  pick<T>(options: readonly T[]): T;
}

export function withDice<T>(build: (dice: Dice) => T): fc.Arbitrary<T> {
  return fc.noBias(fc.array(fc.nat(SIDES - 1), { minLength: ROLLS, maxLength: ROLLS })).map((rolls) => {
    let next = 0;
    // Past the end of the row every choice is the plainest, which also ends all nesting.
    const roll = () => (rolls[next++] ?? 0) / SIDES;
    return build({
      chance: (probability) => roll() >= 1 - probability,
      pick: <Option>(options: readonly Option[]) => options[Math.floor(roll() * options.length)] as Option,
    });
  });
}
