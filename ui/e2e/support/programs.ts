import { resolve } from 'node:path';

const debugBuild = (name: string) => resolve(import.meta.dirname, '../../../target/debug', name);

export const AXIOM_BIN = process.env.AXIOM_BIN ?? debugBuild('axiom');
export const SIMULATE_BIN = process.env.SIMULATE_BIN ?? debugBuild('examples/simulate');
export const PLANT_INVALID_BIN =
  process.env.PLANT_INVALID_BIN ?? debugBuild('examples/plant_invalid');
