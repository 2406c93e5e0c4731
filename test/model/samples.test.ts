import { describe } from 'vitest';
import { FAMILIES, modelRig } from '../run/benches.ts';
import { itReplaysTheSamples } from '../run/samples.ts';

describe.each(FAMILIES)('the model of the %s family', (family) => {
  describe.each(['12.72.0', '13.26.1', '13.43.0'])('as Laravel %s', (version) => {
    itReplaysTheSamples(modelRig(family, version));
  });
});
