import { findProgram } from '../../src/services/programs.ts';
import { isRoot } from '../../src/services/throwaway.ts';

export function whyNoContainers(): string | undefined {
  if (isRoot && ['podman', 'runc', 'ip', 'iptables', 'unshare'].every(findProgram)) return undefined;
  return 'Run the tests as root, after `apt-get install podman runc netavark iproute2 iptables`.';
}
