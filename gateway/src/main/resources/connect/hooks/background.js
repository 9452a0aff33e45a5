// The process that a hook leaves running when there is upkeep to do.
import { homedir } from "node:os";
import { upkeep } from "./upkeep.js";

await upkeep(homedir());
