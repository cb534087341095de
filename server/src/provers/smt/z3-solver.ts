/** The build makes this a file of its own, which a worker reads only when it needs Z3. */
export { init, killThreads, Z3_lbool } from "z3-solver";
