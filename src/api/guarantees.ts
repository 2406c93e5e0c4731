// What a guarantee of one's own is written with.

import type { Guarantee } from '../../properties/guarantee.ts';

export { callbackKey, type Copy, type Facts } from '../../properties/facts.ts';
export {
  copiesOf,
  type Guarantee,
  isCommitted,
  isQueued,
  type Member as BatchMember,
  membersOf,
  named,
  startedBatches,
  type Verify,
} from '../../properties/guarantee.ts';
export { GUARANTEES } from '../../properties/guarantees.ts';

/** Gives a guarantee its type. List it under `guarantees`, in a driver or in the options of `check`. */
export function defineGuarantee(guarantee: Guarantee): Guarantee {
  return guarantee;
}
